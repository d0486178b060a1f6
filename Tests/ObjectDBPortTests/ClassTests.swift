import Foundation
import Testing

/// Which classes are models, and what happens to their names, their subclasses and their enums.
@Suite struct ClassTests {
    @Test func inheritanceIsFollowedAcrossFiles() async throws {
        let ported = try await Ported([
            "A.swift": "// A header.\n\n/// A puppy.\nclass Puppy: App.Dog { dynamic var toy = \"\" }\n",
            "B/B.swift": "import Foundation  // dates\nclass Dog: Zoo.Animal<Int> { dynamic var born = Date() }\n",
            "C.swift": "import RealmSwift\nenum Zoo {}\nextension Zoo {\n@objcMembers\nclass Animal<T>: Object {}\n}\n",
        ])
        #expect(
            ported.files == [
                "A.swift": "// A header.\n\nimport RealmSwift\n\n/// A puppy.\n"
                    + "class Puppy: App.Dog { @Persisted var toy = \"\" }\n",
                "B/B.swift": "import Foundation  // dates\nimport RealmSwift\n"
                    + "class Dog: Zoo.Animal<Int> { @Persisted var born = Date() }\n",
                "C.swift": "import RealmSwift\nenum Zoo {}\nextension Zoo {\nclass Animal<T>: Object {}\n}\n",
            ])
        ported.expectFindings([])
    }

    @Test func ofTwoClassesWithOneNameTheNearerIsMeant() async throws {
        let child = "import RealmSwift\nclass Child: Base { @objc dynamic var a = 0 }"
        let ported = try await Ported([
            "App/Base.swift": "class Base: NSObject {}", "App/Child.swift": child,
            "Kit/Base.swift": "class Base: EmbeddedObject {}", "Kit/Child.swift": child,
        ])
        #expect(ported.files["App/Child.swift"] == child)
        #expect(ported.files["Kit/Child.swift"]?.contains("@Persisted var a") == true)
    }

    @Test func otherClassesAreOnlyListed() async throws {
        try await expectPort(
            """
            class Player: NSObject { @objc dynamic var rate = 0 }
            class Dog: Elsewhere { let toys = List<Toy>() }
            class Holder { let toys = List<Toy>() }
            """, findings: ["2: warning: Objective-C is not on Linux", "3: warning: 'Dog' was not converted"])
    }

    @Test func aClassUnderTheAppsOwnObjectIsListed() async throws {
        let ported = try await Ported([
            "A.swift": "class Dog: Object { let a = List<Int>() }", "B.swift": "enum Object {}",
        ])
        ported.expectFindings(["write RealmSwift.Object"])
    }

    @Test(arguments: [
        ("#!/usr/bin/swift\n", "#!/usr/bin/swift\nimport RealmSwift\n\n"),
        ("import Foundation;", "import Foundation;\nimport RealmSwift\n"),
    ])
    func theImportGetsALineOfItsOwn(head: String, result: String) async throws {
        let ported = try await Ported(["A.swift": head + "class Dog: Object { let a = List<Int>() }"])
        #expect(ported.files["A.swift"] == result + "class Dog: Object { @Persisted var a: List<Int> }")
    }

    @Test func aSubclassThatIsLeftKeepsWhatItInherits() async throws {
        let child = "class Dog: Base { dynamic var a = 0; var b = Defaults.b }"
        try await expectPort(
            "@objcMembers class Base: Object { dynamic var id = 0 }\n" + child,
            "@objcMembers class Base: Object { @Persisted var id = 0 }\n" + child,
            findings: ["3: error: The class 'Dog'"])
    }

    @Test func aSuperclassThatIsLeftHoldsBackItsSubclasses() async throws {
        try await expectPort(
            "class Base: Object { @objc dynamic var a = [1] }\nclass Dog: Base { @objc dynamic var b = 0 }",
            findings: [
                "2: error: The class 'Base'", "3: error: The class 'Dog' was left as it is. Mend its superclass",
            ])
    }

    @Test func aBrokenFileHoldsBackOnlyWhatDependsOnIt() async throws {
        let sources = [
            "Broken.swift": """
            class Base: Object { @objc dynamic var id = 0 }
            class Kitten: Cat { override class func primaryKey() -> String? { nil } }
            extension Bird { override class func ignoredProperties() -> [String] { ["b"] } }
            func f( {
            """,
            "Held.swift": "class Dog: Base { @objc dynamic var a = 0 }\nclass Bird: Object { @objc dynamic var b = 0 }",
            "Cat.swift": """
            import RealmSwift
            class Cat: Object { @objc dynamic var id = 0; override class func primaryKey() -> String? { "id" } }
            """,
        ]
        let ported = try await Ported(sources)
        var expected = sources
        expected["Cat.swift"] = sources["Cat.swift"]?.replacing("@objc dynamic", with: "@Persisted")
        #expect(ported.files == expected && ported.status == 1)
        ported.expectFindings([
            "Broken.swift:4: error: The file does not parse", "Held.swift:1: error: The class 'Dog'",
            "Held.swift:2: error: The class 'Bird'",
        ])
    }

    @Test func theObjectiveCNameStaysTheStoredName() async throws {
        try await expectPort("@objc(Dog) @objcMembers\nclass Dog: Object {}", "class Dog: Object {}")
        try await expectPort(
            "@objc(ABDog) public class Dog: Object {\n\tlet a = List<Int>()\n}",
            """
            #if canImport(ObjectiveC)
            @objc(ABDog)
            #endif
            public class Dog: Object {
            \t#if !canImport(ObjectiveC)
            \tpublic override class func className() -> String { self == Dog.self ? "ABDog" : super.className() }
            \t#endif

            \t@Persisted var a: List<Int>
            }
            """)
        try await expectPort(
            "@objc(Dog)\nprivate class Dog: Object {}",
            "#if canImport(ObjectiveC)\n@objc(Dog)\n#endif\nprivate class Dog: Object {}", findings: ["objectTypes"])
    }

    @Test func objectiveCStaysWhereAppleNeedsIt() async throws {
        let rest = """
             func bark() {}
                @objc func tick() { run(#selector(tick)) }
                @objc func wag() {}
            }
            class Puppy: Dog {}
            extension Puppy { override func wag() {} }
            class Screen { let action = #selector(bark) }
            """
        try await expectPort(
            "class Dog: Object {\n    @objc" + rest, "class Dog: Object {\n   " + rest,
            findings: [
                "4: warning: Objective-C", "5: warning: Objective-C", "8: warning: On Linux an extension", "9: ",
            ])
        try await expectPort(
            "@objcMembers class Dog: Object {}\nclass Puppy: Dog { func tick() { run(#selector(tick)) } }",
            findings: ["2: warning: Objective-C", "3: warning: Objective-C"])
        try await expectPort(
            "class Dog: Object {}\n@objc extension Dog { func bark() {} }",
            "class Dog: Object {}\nextension Dog { func bark() {} }")
    }

    @Test func noAdviceTakesObjectiveCFromTheEnumOfAClassThatIsLeft() async throws {
        try await expectPort(
            "@objc enum Kind: Int { case a }\n@objcMembers class Dog: Object { var kind = Kind.a, size = measure() }",
            findings: ["3: error: The class 'Dog'"])
    }

    @Test func storedEnumsBecomePersistable() async throws {
        let ported = try await Ported([
            "A.swift": """
            import RealmSwift
            @objc public enum A: Int, RealmSwift.RealmEnum, Codable { case a }
            @objc enum B: Int { case b }
            extension B: RealmEnum {}
            extension C: RealmEnum {}
            class Dog: Object { @objc dynamic var d = D.d }
            """,
            "B.swift": "import Foundation\n@objc enum C: Int { case c }\n@objc\nenum D: Int { case d }",
        ])
        #expect(
            ported.files == [
                "A.swift": """
                import RealmSwift
                public enum A: Int, RealmSwift.PersistableEnum, Codable { case a }
                enum B: Int { case b }
                extension B: PersistableEnum {}
                extension C: RealmEnum {}
                class Dog: Object { @Persisted var d = D.d }
                """,
                "B.swift": """
                import Foundation
                import RealmSwift
                enum C: Int, PersistableEnum { case c }
                enum D: Int, PersistableEnum { case d }
                """,
            ])
        ported.expectFindings([])
    }

    @Test func anEnumThatObjectiveCStillUsesStaysVisibleToIt() async throws {
        let rest =
            " { case a }\nclass Screen: NSObject { @objc func show(_ kind: Kind) {} }\nextension Far: RealmEnum {}"
        try await expectPort(
            "@objc enum Kind: Int, RealmEnum" + rest, "@objc enum Kind: Int, PersistableEnum" + rest,
            findings: ["2: warning: Objective-C", "3: warning: Objective-C", "4: warning: The enum is not among"])
    }
}
