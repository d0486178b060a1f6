import Foundation
import Testing

/// Code for versions of RealmSwift that are older than `@Persisted`.
@Suite struct EarlyRealmTests {
    @Test func theRequiredInitializersOfEarlyModelsAreMended() async throws {
        let workspace = try Workspace([
            "main.swift": """
            import Realm
            import RealmSwift
            class Dog: Object {
                @objc dynamic var value = ""
                init(name: String) {
                    value = name
                    super.init()
                }

                required init() { super.init() }

                override init(value: Any) { super.init(value: value) }

                required init(value: Any, schema: RLMSchema) {
                    super.init(value: value, schema: schema)
                }

                required init(realm: RLMRealm, schema: RLMObjectSchema) { fatalError("not implemented") }
            }
            class Puppy: Dog { required convenience init() { self.init(name: "Pup") }
                override init(name: String) { super.init(name: name) } }
            class Cat: Object {
                @objc dynamic var lives = 0
                init(lives: Int) { self.lives = lives }
                public required convenience init() { self.init(lives: 9) }
            }
            let realm = try Realm(configuration: .init(inMemoryIdentifier: "early"))
            try realm.write { realm.add([Dog(value: ["Rex"]), Puppy(), Cat()], update: false) }
            print(realm.objects(Dog.self)[0].value, realm.objects(Puppy.self)[0].value, realm.objects(Cat.self)[0].lives)
            """
        ])
        #expect(try await workspace.run("--write", ".").errors.hasSuffix(" changed, 0 errors, 0 warnings.\n"))
        #expect(try await workspace.run(".").output == "")
        #expect(
            try workspace.text("main.swift").contains(
                "    }\n\n    required override init() { super.init() }\n}\nclass Puppy: Dog { required convenience init() {"
            ))
        try await workspace.build()
        #expect(try await workspace.run(["./app"]).output == "Rex Pup 9\n")
    }

    @Test func anInitializerThatDoesMoreIsListed() async throws {
        try await expectMembers(
            """
            required init(realm: RLMRealm, schema: RLMObjectSchema) { super.init(realm: realm, schema: schema); f() }
            override init(value: Any) { super.init(value: [value]) }
            init(name: String) { super.init(value: [name]) }
            convenience init(value: Int, schema: String) { fatalError() }
            override init() {}
            """, findings: ["3: warning: Object no longer", "4: warning: Object no longer", "5: warning: init(value:)"])
    }

    @Test func aClassThatWouldNotInheritTheRequiredInitializersIsListed() async throws {
        try await expectPort(
            """
            class Animal: Object { init(name: String) {}; override init() {} }
            class Dog: Animal { convenience init(age: Int) { self.init() } }
            class Puppy: Dog { override init() { super.init() } }
            class Cat: Object { init(lives: Int) {} }
            """, findings: ["4: warning: On Linux 'Puppy' must override init(name:)", "'Cat' must override init()"])
    }

    @Test(arguments: [
        ("realm.add(dog, update: true)", ".all"),
        ("try Realm().create(Dog.self, value: [], update: false)", ".error"),
        ("class Store { func add(_ a: A, update: Bool) { self.mainRealm?.add(a, update: true) } }", ".all"),
        ("extension Realm { func save(_ a: A) { add(a, update: true) } }", ".all"),
        ("func save(_ a: A, merging flag: Bool) { realm.add(a, update: flag) }", "flag ? .all : .error"),
    ])
    func aBooleanUpdateBecomesAPolicy(source: String, policy: String) async throws {
        try await expectPort(source, source.replacing(/update: (true|false|flag)/, with: "update: \(policy)"))
    }

    @Test func otherUpdatesStay() async throws {
        try await expectPort("func save(update: Realm.UpdatePolicy) { realm.add(dog, update: update) }")
        try await expectPort("class Store { func add(_ a: A, update: Bool) {} }\nstore.add(dog, update: true)")
        try await expectPort("extension Realm { func add(_ a: A, update: Bool) {} }\nrealm.add(dog, update: true)")
        try await expectPort("database.add(dog, update: true)", findings: ["2: warning: If this is a Realm's add"])
    }

    @Test func renamedCallsAreListed() async throws {
        try await expectPort(
            """
            dogs.addNotificationBlock { _ in }
            dogs.sorted(byProperty: "name")
            dog.observe { if case .change(let properties) = $0 {} }
            dog.observe { if case .change(_, let properties) = $0 { send(.change(properties)) } }
            if case .change(let amount) = payment {}
            (value as? ListBase)?._rlmArray
            """,
            findings: [
                "2: warning: This is observe", "3: warning: This label", "4: warning: This case",
                "7: warning: ListBase",
            ])
    }

    @Test func aCGFloatIsNotDropped() async throws {
        try await expectMembers("var width: CGFloat = 0", objcMembers: true, findings: ["Make it a Double"])
        try await expectMembers("@objc dynamic var width = CGFloat(0)", findings: ["Make it a Double"])
        try await expectMembers("var width: CGFloat = 0")
    }
}
