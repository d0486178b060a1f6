import ObjectDBCore

/// What all the Realms of this process on one file have in common. It lasts as long as any of them.
final class SharedFile: Sendable {
    /// The classes and version that a Realm was opened with.
    struct Setup: Hashable, Sendable {
        let classes: ModelClasses
        let schemaVersion: UInt64
    }

    struct InstanceKey: Hashable {
        let confinement: Confinement
        let setup: Setup
        let isReadOnly: Bool
    }

    struct LayoutKey: Hashable {
        let setup: Setup
        let isReadOnly: Bool
    }

    private static let files: WeakCache<ObjectIdentifier, SharedFile> = WeakCache()

    let database: Database
    let instances: WeakCache<InstanceKey, RealmInstance> = WeakCache()
    /// The setup of the latest Realm that did not adopt another's.
    let latestSetup: Guarded<Setup?> = Guarded(nil)
    /// The result of checking each model against the file, so that later Realms need not do it again.
    let layouts: Guarded<[LayoutKey: SchemaLayout]> = Guarded([:])
    let hashTokens: Guarded<HashTokens> = Guarded(HashTokens())

    private init(database: Database) {
        self.database = database
    }

    static func shared(for database: Database) -> SharedFile {
        files[ObjectIdentifier(database)]
            ?? files.insert(SharedFile(database: database), for: ObjectIdentifier(database))
    }
}
