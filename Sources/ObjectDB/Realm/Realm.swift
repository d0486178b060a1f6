import Foundation
import ObjectDBCore

/// A handle on a database, from which objects are fetched and through which they are changed.
///
/// A Realm, and everything fetched from it, belongs to the thread or task that opened it, or to the queue or actor that
/// it was opened for. Opening the same file again there returns the same Realm, cheaply, for as long as it or anything
/// from it is alive.
///
/// It reads one version of the data until it refreshes, by itself or when told to, or begins a write.
public struct Realm: Equatable {
    let instance: RealmInstance

    init(_ instance: RealmInstance) {
        self.instance = instance
    }

    /// Opens the Realm of ``Configuration/defaultConfiguration``.
    public init(queue: DispatchQueue? = nil) throws {
        try self.init(configuration: .defaultConfiguration, queue: queue)
    }

    /// Opens a Realm, after creating or migrating its file if need be.
    /// - Parameter queue: A serial queue for the Realm to belong to, which the caller must be running on.
    public init(configuration: Configuration, queue: DispatchQueue? = nil) throws {
        self.init(try RealmInstance.open(configuration, on: queue.map(Scheduler.running(on:))))
    }

    /// Opens the file at `fileURL` with the other settings of ``Configuration/defaultConfiguration``.
    public init(fileURL: URL) throws {
        var configuration: Configuration = .defaultConfiguration
        configuration.fileURL = fileURL
        try self.init(configuration: configuration)
    }

    public static func == (left: Realm, right: Realm) -> Bool { left.instance === right.instance }

    /// The settings that the Realm was opened with.
    public var configuration: Configuration { instance.configuration }

    /// The classes that this Realm was opened with.
    public var schema: Schema { Schema(instance.classes.all) }

    /// Whether the Realm holds no objects at all.
    public var isEmpty: Bool {
        instance.access("A Realm") { instance.session.tables.allSatisfy { $0.count == 0 } }
    }

    /// Moves to the newest committed version, so that objects and results show what others have written.
    ///
    /// If another process has migrated the file, the Realm stays where it is, and its next write throws.
    /// - Returns: Whether it moved. It never does inside a write or an observer's block.
    @discardableResult
    public func refresh() -> Bool {
        instance.access("A Realm") {
            if isFrozen { return false }
            if configuration.readOnly { trap("A read-only Realm cannot be refreshed. Open it again instead.") }
            return instance.notifier?.isInCallback != true && instance.refresh()
        }
    }

    /// Whether the Realm moves to each new version by itself, between the jobs of its queue, actor or run loop.
    ///
    /// A Realm that has none of those, such as a task's, moves only when it refreshes or begins a write.
    public var autorefresh: Bool {
        get { instance.access("A Realm") { instance.autorefresh } }
        nonmutating set {
            instance.access("A Realm") {
                if newValue, isFrozen { trap("A frozen Realm cannot autorefresh. Use what thaw() returns instead.") }
                instance.autorefresh = newValue
                if newValue, !configuration.readOnly, instance.attachedMailbox() != nil { instance.scheduleWake() }
            }
        }
    }
}

/// The schema version of the file at `fileURL`. It throws if there is no such file, and creates nothing.
public func schemaVersionAtURL(_ fileURL: URL, encryptionKey: Data? = nil) throws -> UInt64 {
    try Realm.Error.translating(fileURL: fileURL, isOpening: true) {
        let configuration = Realm.Configuration(fileURL: fileURL, encryptionKey: encryptionKey, readOnly: true)
        try configuration.validate()
        guard let version = try configuration.storedSchemaVersion() else {
            throw DatabaseError(.notADatabase, "There is no database with a schema at '\(fileURL.path)'.")
        }
        return version.major
    }
}
