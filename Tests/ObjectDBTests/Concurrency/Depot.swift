import ObjectDB
import TestSupport
import Testing

/// The models and helpers of the concurrency tests.
enum Depot {
    final class Item: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var stock: Int
        @Persisted var tags: List<String>
        @Persisted var sizes: MutableSet<Int>
        @Persisted var prices: Map<String, Int>
        @Persisted var successor: Item?
        @Persisted(originProperty: "successor") var predecessors: LinkingObjects<Item>
    }

    actor Keeper {
        private var realm: Realm!

        init(_ configuration: Realm.Configuration) async throws {
            realm = try await Realm(configuration: configuration, actor: self)
        }

        func run<T: Sendable>(_ body: @Sendable (Realm, isolated Keeper) async throws -> T) async rethrows -> T {
            try await body(realm, self)
        }

        var stock: Int { realm.item.stock }
    }

    /// A file with one item.
    static func fixture() throws -> Fixture {
        let fixture = try Fixture(Item.self)
        let realm = try fixture.open()
        try realm.write { realm.create(Item.self, value: [0]) }
        return fixture
    }

    /// A Realm in memory with one item.
    static func realm() throws -> Realm {
        let realm = try makeRealm(Item.self)
        try realm.write { realm.create(Item.self, value: [0]) }
        return realm
    }

    static func restock(_ url: URL, times: Int = 1) throws {
        let realm = try Realm(configuration: Realm.Configuration(fileURL: url, objectTypes: [Item.self]))
        for _ in 0..<times { try realm.write { realm.item.stock += 1 } }
    }

    /// Waits until `condition` holds, and fails the test if it never does.
    static func eventually(
        sourceLocation: SourceLocation = #_sourceLocation, _ condition: @Sendable () async -> Bool
    ) async throws {
        for _ in 0..<6000 {
            if await condition() { return }
            try await Task.sleep(for: .milliseconds(5))
        }
        Issue.record("The condition never held.", sourceLocation: sourceLocation)
    }
}

extension Realm {
    var item: Depot.Item { object(ofType: Depot.Item.self, forPrimaryKey: 0)! }
}
