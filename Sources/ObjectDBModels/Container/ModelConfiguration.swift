import ObjectDBCore

/// One store of a container: which types it holds, and where.
///
/// ```swift
/// let onDisk = ModelConfiguration(url: URL(filePath: "trips.store"))
/// let forTests = ModelConfiguration(isStoredInMemoryOnly: true)
/// ```
public struct ModelConfiguration: Hashable, Identifiable, Sendable {
    /// The directory that a store without a URL goes into, under `URL.applicationSupportDirectory`.
    public struct GroupContainer: Hashable, Sendable {
        let identifier: String?

        /// A directory named after the program.
        public static let automatic: GroupContainer = GroupContainer(identifier: nil)
        /// No group container, which here means the directory of ``automatic``.
        public static let none: GroupContainer = automatic

        /// A directory of that name, which several programs may share.
        public static func identifier(_ name: String) -> GroupContainer { GroupContainer(identifier: name) }
    }

    /// Whether a store syncs with CloudKit, which none can here: `private` makes opening throw.
    public struct CloudKitDatabase: Hashable, Sendable {
        let identifier: String?

        /// A local store.
        public static let automatic: CloudKitDatabase = CloudKitDatabase(identifier: nil)
        /// A local store.
        public static let none: CloudKitDatabase = automatic

        /// A CloudKit container, which cannot be opened.
        public static func `private`(_ name: String) -> CloudKitDatabase { CloudKitDatabase(identifier: name) }
    }

    /// Holds a function, which has no part in equality.
    private struct Progress: Hashable, Sendable {
        var report: (@Sendable (Double) -> Void)?

        static func == (left: Progress, right: Progress) -> Bool { true }

        func hash(into hasher: inout Hasher) {}
    }

    /// The name that was given, or else `default`.
    public let name: String
    /// The types that the store holds, or nil for all the container's types that no other configuration has.
    public var schema: Schema?
    /// The file. A store in memory does not use it.
    public let url: URL
    /// Whether the store has no file, and lasts only as long as its container.
    public let isStoredInMemoryOnly: Bool
    /// Whether the store may be changed. If not, saving throws, and an existing file is not migrated.
    public let allowsSave: Bool
    /// Where the file goes if no URL was given.
    public let groupContainer: GroupContainer
    /// The CloudKit database that was asked for. Opening throws if it names a container.
    public let cloudKitDatabase: CloudKitDatabase
    /// The 64 random bytes that the file is encrypted with, or that a new one is to be. It needs the trait `Encryption`.
    public let encryptionKey: Data?
    private var progress: Progress = Progress()

    /// Creates a configuration from the properties of these names.
    ///
    /// Without a `url`, the file is `name` with the extension `store`, in the group container.
    public init(
        _ name: String? = nil, schema: Schema? = nil, url: URL? = nil, isStoredInMemoryOnly: Bool = false,
        allowsSave: Bool = true, groupContainer: GroupContainer = .automatic,
        cloudKitDatabase: CloudKitDatabase = .automatic, cloudKitContainerIdentifier: String? = nil
    ) {
        self.init(
            name, schema: schema, url: url, isStoredInMemoryOnly: isStoredInMemoryOnly, allowsSave: allowsSave,
            groupContainer: groupContainer, cloudKitDatabase: cloudKitDatabase,
            cloudKitContainerIdentifier: cloudKitContainerIdentifier, encryptionKey: nil)
    }

    /// Creates a configuration for a store that is encrypted, unless the key is nil.
    public init(
        _ name: String? = nil, schema: Schema? = nil, url: URL? = nil, isStoredInMemoryOnly: Bool = false,
        allowsSave: Bool = true, groupContainer: GroupContainer = .automatic,
        cloudKitDatabase: CloudKitDatabase = .automatic, cloudKitContainerIdentifier: String? = nil,
        encryptionKey: Data?
    ) {
        let directory = groupContainer.identifier.map { URL.applicationSupportDirectory.appending(component: $0) }
        self.name = name ?? "default"
        self.schema = schema
        self.url = url ?? (directory ?? ProgramDirectory.current.url).appending(component: self.name + ".store")
        self.isStoredInMemoryOnly = isStoredInMemoryOnly
        self.allowsSave = allowsSave
        self.encryptionKey = encryptionKey
        self.groupContainer = groupContainer
        self.cloudKitDatabase = cloudKitContainerIdentifier.map(CloudKitDatabase.private) ?? cloudKitDatabase
    }

    /// The default store, with these types and those that they are related to.
    public init(
        for type: any PersistentModel.Type, _ others: any PersistentModel.Type..., isStoredInMemoryOnly: Bool = false
    ) {
        self.init(schema: Schema([type] + others), isStoredInMemoryOnly: isStoredInMemoryOnly)
    }

    /// Called with the part that is done, from 0 to 1, while a store that SwiftData or Core Data wrote is converted.
    public var conversionProgress: (@Sendable (Double) -> Void)? {
        get { progress.report }
        set { progress.report = newValue }
    }

    /// The URL of the file, which tells one store from another.
    public var id: URL { url }

    /// The name of the CloudKit container, if one was given.
    public var cloudKitContainerIdentifier: String? { cloudKitDatabase.identifier }

    /// The name of the group container, if one was given.
    public var groupAppContainerIdentifier: String? { groupContainer.identifier }
}
