import Foundation

/// Where the engine and both APIs report what they cannot throw. By default it goes to standard error.
package struct Log: Sendable {
    /// From the fewest messages to the most.
    package enum Level: Int, Sendable {
        case off, fatal, error, warn, info, detail, debug, trace, all
    }

    private static let current: Guarded<Log> = Guarded(
        Log(threshold: .info) { _, message in
            try? FileHandle.standardError.write(contentsOf: Data("ObjectDB: \(message)\n".utf8))
        })

    package static var shared: Log {
        get { current.withLock { $0 } }
        set { current.withLock { $0 = newValue } }
    }

    /// The last level that is passed on.
    package var threshold: Level
    package let output: @Sendable (Level, String) -> Void

    package init(threshold: Level, output: @escaping @Sendable (Level, String) -> Void) {
        self.threshold = threshold
        self.output = output
    }

    /// The output is the program's own code, so hold no lock.
    package static func write(_ level: Level, _ message: @autoclosure () -> String) {
        let log = shared
        if level.rawValue <= log.threshold.rawValue { log.output(level, message()) }
    }
}
