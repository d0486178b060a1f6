import Foundation
import ObjectDBCore

/// A handle on a database, from which objects are fetched and through which they are changed.
///
/// A Realm, and everything fetched from it, belongs to the thread or task that opened it, or to the queue or actor that
/// it was opened for. Opening the same file again there returns the same Realm, cheaply, for as long as it or anything
/// from it is alive.
///
/// It reads one version of the data until it refreshes, by itself or when told to, or begins a write.
///
/// ```swift
/// let realm = try Realm(configuration: Realm.Configuration(fileURL: URL(filePath: "dogs.realm")))
/// try realm.write {
///     realm.add(Dog(value: ["name": "Rex", "age": 3]))
/// }
/// print(realm.object(ofType: Dog.self, forPrimaryKey: "Rex")?.age ?? 0)
/// ```
///
/// Using it from anywhere else traps, and so does a change outside a write.
public struct Realm: Equatable {
    let instance: RealmInstance

    init(_ instance: RealmInstance) {
        self.instance = instance
    }

    /// Opens the Realm of ``Configuration/defaultConfiguration``, for the caller or for a serial queue.
    /// - Throws: ``Error``, as ``init(configuration:queue:)`` does.
    public init(queue: DispatchQueue? = nil) throws {
        try self.init(configuration: .defaultConfiguration, queue: queue)
    }

    /// Opens a Realm, after creating or migrating its file if need be.
    /// - Parameters:
    ///   - configuration: The file, its classes and the way to migrate it.
    ///   - queue: A serial queue for the Realm to belong to, which the caller must be running on.
    /// - Throws: ``Error``. Its code is `fileNotFound` or `filePermissionDenied` if the file cannot be reached,
    ///   `invalidDatabase` if it cannot be read, `schemaMismatch` or `migrationRefused` if it cannot be brought to the
    ///   model, `invalidInput` for a faulty model or setting, and `fail` if the file has a later schema version.
    /// - Complexity: Independent of the file's size, unless it has to be migrated, indexed, converted or compacted.
    public init(configuration: Configuration, queue: DispatchQueue? = nil) throws {
        self.init(try RealmInstance.open(configuration, on: queue.map(Scheduler.running(on:))))
    }

    /// Opens the file at `fileURL` with the other settings of ``Configuration/defaultConfiguration``.
    /// - Throws: ``Error``, as ``init(configuration:queue:)`` does.
    public init(fileURL: URL) throws {
        var configuration: Configuration = .defaultConfiguration
        configuration.fileURL = fileURL
        try self.init(configuration: configuration)
    }

    /// Whether both are handles on the same open Realm, and not merely on the same file.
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

/// The schema version of a file, read without creating, migrating or converting it.
/// - Throws: ``Realm/Error`` if there is no such file, if it is not a database, or if the key is not its own.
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
