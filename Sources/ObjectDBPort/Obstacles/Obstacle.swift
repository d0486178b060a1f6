/// Something that Linux or ObjectDB lacks, and that no rewrite can stand in for.
enum Obstacle: String {
    case combine = "Combine is not on Linux. Use observe, or `for await` over changes()."
    case swiftUI = "SwiftUI is not on Linux. Keep this out of the Linux target, or under #if canImport(SwiftUI)."
    case framework = "This framework is not on Linux. Keep the file out of the Linux target, or use #if canImport."
    case keyValueObserving = "Key-value observing is not on Linux. Use the object's observe(keyPaths:)."
    case sync = "ObjectDB has no Sync. Open a local Realm."
    case encryption = "Encryption needs the trait Encryption on the package dependency, and libssl-dev."
    case sideFile =
        "ObjectDB has no .lock, .note or .management file, but one that ends in -lock. Use Realm.deleteFiles(for:)."
    case foundation = "Foundation lacks this on Linux. Put it under #if !os(Linux)."
    case networking = "On Linux this is in FoundationNetworking. Import that under #if canImport."
    case box = "RealmOptional and RealmProperty are not on Linux. Use the type of the value, such as Int?."
    case objectiveCAPI = "Realm's Objective-C API is not on Linux. Use the RealmSwift one."
    case objectiveC = "Objective-C is not on Linux. Remove this, or put it under #if canImport(ObjectiveC)."
    case keyPath = "#keyPath is not on Linux, and this one names a property from elsewhere. Write the string."
    case overrideInExtension = "On Linux an extension cannot override. Move this into the body of its class."
    case retiredInitializer = "Object no longer has this initializer. Move its work to init(), and remove it."
    case superValueInitializer = "init(value:) is a convenience initializer now. Call self.init(value:) from another."
    case notificationBlock = "This is observe now, and its token's stop() is invalidate()."
    case objectChange = "This case has the object now too. Write .change(_, let properties)."
    case retiredLabel = "This label is gone. Write sorted(byKeyPath:) or remove(at:)."
    case listBase = "ListBase is gone. Import Realm, and use RLMSwiftCollectionBase and its _rlmCollection."
    case submodule = "Submodules are not on Linux. Import Realm or RealmSwift whole."
    case sortDescriptor = "NSSortDescriptor(key:) is not on Linux. Use RealmSwift.SortDescriptor(keyPath:)."
    case expression = "NSExpression and NSComparisonPredicate are not on Linux. Use NSPredicate(format:)."

    private static let names: [Obstacle: Set<String>] = [
        .combine: [
            "collectionPublisher", "changesetPublisher", "valuePublisher", "objectWillChange", "RealmPublishers",
            "RealmSubscribable",
        ],
        .swiftUI: [
            "ObservedResults", "ObservedSectionedResults", "ObservedRealmObject", "StateRealmObject",
        ],
        .keyValueObserving: ["observeValue", "willChangeValue", "didChangeValue", "NSKeyValueObservation"],
        .sync: [
            "SyncUser", "SyncConfiguration", "SyncSession", "SyncManager", "SyncCredentials", "syncConfiguration",
            "syncSession", "syncManager", "flexibleSyncConfiguration", "partitionValue", "AsymmetricObject", "AutoOpen",
            "AsyncOpen", "QuerySubscription",
        ],
        .foundation: [
            "forSecurityApplicationGroupIdentifier", "forUbiquityContainerIdentifier", "NSFileCoordinator",
            "NSUbiquitousKeyValueStore", "FileProtectionType", "CFAbsoluteTimeGetCurrent",
        ],
        .networking: ["URLSession", "URLRequest", "URLResponse", "HTTPURLResponse", "HTTPCookie"],
        .box: ["RealmOptional", "RealmProperty", "RealmOptionalType", "RealmPropertyType"],
        .objectiveCAPI: ["ObjectiveCSupport"],
        .listBase: ["ListBase", "RLMListBase", "_rlmArray"],
        .objectiveC: ["Selector", "NSSelectorFromString"],
        .notificationBlock: ["addNotificationBlock"],
        .retiredLabel: ["byProperty", "objectAtIndex"],
        .expression: ["NSExpression", "NSComparisonPredicate"],
    ]

    /// What the `Realm` library has of the names that start with `RLM`.
    private static let providedNames: Set<String> = [
        "RLMCollection", "RLMDecimal128", "RLMError", "RLMErrorDomain", "RLMGeospatial", "RLMIterator",
        "RLMNotificationToken",
        "RLMNotVersioned", "RLMObjectBase", "RLMObjectId", "RLMObjectSchema", "RLMProperty", "RLMPropertyType",
        "RLMSwiftCollectionBase",
    ]

    init?(module: String) {
        switch module {
        case "Combine": self = .combine
        case "SwiftUI": self = .swiftUI
        case _ where Modules.appleOnly.contains(module): self = .framework
        default: return nil
        }
    }

    init?(name: String) {
        if let obstacle = Self.names.first(where: { $0.value.contains(name) })?.key {
            self = obstacle
        } else if name.hasPrefix("RLM"), !Self.providedNames.contains(name) {
            self = .objectiveCAPI
        } else if name.hasPrefix("UI"), name.contains(/^UI[A-Z][a-z]/) {
            self = .framework
        } else {
            return nil
        }
    }

    /// What the summary calls it.
    var name: String {
        switch self {
        case .combine: "Combine"
        case .swiftUI: "SwiftUI"
        case .framework: "UIKit"
        case .keyValueObserving: "key-value observing"
        case .sync: "Sync"
        case .encryption: "encryption"
        case .sideFile: "Realm's side files"
        case .foundation, .sortDescriptor, .expression: "parts of Foundation"
        case .networking: "no import of FoundationNetworking"
        case .objectiveCAPI, .submodule: "Realm's Objective-C API"
        case .objectiveC, .keyPath, .overrideInExtension: "Objective-C"
        case .box, .retiredInitializer, .superValueInitializer, .notificationBlock, .objectChange, .retiredLabel,
            .listBase:
            "API of an older Realm"
        }
    }

    /// Whether any code for a screen is likely to be full of it.
    var isUsualInScreens: Bool { [.objectiveC, .keyPath, .overrideInExtension].contains(self) }
}
