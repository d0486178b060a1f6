import ObjectDBCore

/// How much a ``Logger`` reports. Each level includes those before it.
public enum LogLevel: Int, Sendable, CaseIterable {
    /// No messages.
    case off
    /// Realm's level for errors that end the program. ObjectDB logs nothing at it.
    case fatal
    /// Failures that had no caller to be thrown to, such as that of a queued write.
    case error
    /// Conditions that need attention, though nothing has failed.
    case warn
    /// Events worth knowing of, such as the conversion of a file that Realm wrote.
    case info
    /// A level of Realm's that adds no message to ``info``.
    case detail
    /// A level of Realm's that adds no message to ``info``.
    case debug
    /// A level of Realm's that adds no message to ``info``.
    case trace
    /// Every message.
    case all
}

/// Receives what ObjectDB has to report and cannot throw, such as an old reader that is making a file grow.
///
/// ```swift
/// Logger.shared = Logger(level: .warn) { level, message in
///     print("\(level): \(message)")
/// }
/// ```
public final class Logger: Sendable {
    private static let installed: Guarded<Logger> = Guarded(Logger(Log.shared))

    /// The logger in use. The default one writes messages up to ``LogLevel/info`` to standard error.
    public static var shared: Logger {
        get { installed.withLock { $0 } }
        set {
            installed.withLock { installed in
                installed = newValue
                Log.shared = newValue.log.withLock { $0 }
            }
        }
    }

    private let log: Guarded<Log>

    private init(_ log: Log) {
        self.log = Guarded(log)
    }

    /// Creates a logger, which takes effect when it is assigned to ``shared``.
    /// - Parameters:
    ///   - level: The last level that is passed on.
    ///   - logFunction: Called on any thread, perhaps on several at once. It must not use a Realm.
    public convenience init(level: LogLevel, logFunction: @escaping @Sendable (LogLevel, String) -> Void) {
        self.init(Log(threshold: Log.Level(level)) { logFunction(LogLevel($0), $1) })
    }

    /// The last level that is passed on.
    public var level: LogLevel {
        get { LogLevel(log.withLock { $0.threshold }) }
        set {
            Self.installed.withLock { installed in
                log.withLock { log in
                    log.threshold = Log.Level(newValue)
                    if installed === self { Log.shared = log }
                }
            }
        }
    }
}

extension LogLevel {
    fileprivate init(_ level: Log.Level) { self = LogLevel(rawValue: level.rawValue) ?? .all }
}

extension Log.Level {
    fileprivate init(_ level: LogLevel) { self = Log.Level(rawValue: level.rawValue) ?? .all }
}
