import ObjectDB
import TestSupport

/// A file with a person, three dogs and a log of what observers were told.
final class Kennel {
    final class Collar: EmbeddedObject {
        @Persisted var color: String
    }

    final class Dog: Object {
        @Persisted var name: String
        @Persisted var age: Int
        @Persisted var friend: Dog?
        @Persisted var extra: AnyRealmValue
        @Persisted var collar: Collar?
        @Persisted(originProperty: "dogs") var owners: LinkingObjects<Person>
    }

    final class Person: Object {
        @Persisted var name: String
        @Persisted var dogs: List<Dog>
        @Persisted var tags: MutableSet<String>
        @Persisted var scores: Map<String, Int>
    }

    let fixture: Fixture
    let realm: Realm
    let person: Person
    var tokens: [NotificationToken] = []
    var log: [String] = []

    init() throws {
        fixture = try Self.makeFixture()
        realm = try fixture.open()
        person = realm.objects(Person.self)[0]
    }

    /// The dogs are a, b and c, aged 1, 2 and 3.
    static func makeFixture() throws -> Fixture {
        let fixture = try Fixture(Person.self, Dog.self)
        let realm = try fixture.open()
        try realm.write {
            let dogs: [[Any]] = [["a", 1], ["b", 2], ["c", 3]]
            realm.create(Person.self).dogs.append(objectsIn: dogs.map { Dog(value: ["name": $0[0], "age": $0[1]]) })
        }
        return fixture
    }

    /// Runs `body` on a thread of its own, where observers are called only by a refresh or a write.
    static func run(_ body: @escaping @Sendable (Kennel) throws -> Void) async throws {
        try await onNewThread {
            let kennel = try Kennel()
            defer { kennel.tokens = [] }
            try body(kennel)
        }
    }

    /// Commits on another thread, and waits for that.
    static func write(to fixture: Fixture, _ body: @escaping @Sendable (Results<Dog>) -> Void) {
        let done = DispatchSemaphore(value: 0)
        Thread.detachNewThread {
            let realm = try! fixture.open()
            try! realm.write { body(realm.objects(Dog.self)) }
            done.signal()
        }
        done.wait()
    }

    var dogs: Results<Dog> { realm.objects(Dog.self) }

    /// Adds five dogs, each the friend of the one before, and gives the first to the person.
    func addChain() throws {
        try realm.write {
            for _ in 0..<5 { realm.create(Dog.self).name = "chain" }
            for index in 3..<7 { dogs[index].friend = dogs[index + 1] }
            person.dogs.append(dogs[3])
        }
    }

    /// What observers have been told by the end of a refresh.
    func heard() -> [String] {
        realm.refresh()
        return exchange(&log, with: [])
    }

    func heard(after change: () -> Void) throws -> [String] {
        _ = heard()
        try realm.write(change)
        return heard()
    }

    func watch(_ collection: some RealmCollection, _ keyPaths: [String]? = nil) {
        tokens.append(collection.observe(keyPaths: keyPaths) { [unowned self] in log.append(Self.describe($0)) })
    }

    func watch(_ object: Object, _ keyPaths: [String]? = nil) {
        tokens.append(object.observe(keyPaths: keyPaths) { [unowned self] in log.append(Self.describe($0)) })
    }

    static func describe<C>(_ change: RealmCollectionChange<C>) -> String {
        guard case .update(_, let deleted, let inserted, let modified) = change else { return "initial" }
        return "-\(deleted) +\(inserted) ~\(modified)"
    }

    static func describe<T>(_ change: ObjectChange<T>) -> String {
        guard case .change(_, let properties) = change else { return "\(change)" }
        return properties.map { "\($0.name) \($0.oldValue ?? "?")>\($0.newValue ?? "?")" }.joined(separator: ", ")
    }
}
