import Testing

/// What Realm stored or indexed without an attribute that says so.
@Suite struct SchemaTests {
    private let members = #"{ @objc dynamic var id = 0; var title: String?; var scratch = 0 }"#

    @Test(arguments: [
        "class Spot: Object, Titled", "class Spot: Object, Refined", "extension Spot: Titled {}\nclass Spot: Object",
        "class Base: Object, Titled {}\nclass Spot: Base", "class Spot: Object, MKAnnotation",
    ])
    func whatAnObjectiveCProtocolAsksForStaysStored(head: String) async throws {
        let ported = try await Ported([
            "A.swift": "import RealmSwift\n\(head) \(members)",
            "B.swift":
                "@objc protocol Titled { @objc optional var title: String? { get } }\nprotocol Refined: Titled {}",
        ])
        #expect(ported.files["A.swift"]?.hasSuffix("; @Persisted var title: String?; var scratch = 0 }") == true)
        ported.expectFindings(["'title' had a column"])
    }

    @Test func aDynamicPropertyThatAProtocolAsksForIsStored() async throws {
        let head = "@objc protocol Titled { var title: String { get } }\nclass Spot: Object, Titled { "
        try await expectPort(
            head + #"dynamic var title = "" }"#, head + #"@Persisted var title = "" }"#,
            findings: ["2: warning: Objective-C"])
    }

    @Test func aSwiftProtocolStoresNothing() async throws {
        let source = "protocol Titled { var title: String? { get } }\nclass Spot: Object, Titled, NSCopying " + members
        try await expectPort(source, source.replacing("@objc dynamic", with: "@Persisted"))
    }

    @Test func aProtocolFromElsewhereIsInDoubt() async throws {
        try await expectPort(
            "class Spot: Object, GMUClusterItem " + members,
            findings: ["error: The class 'Spot' was left as it is. Realm stored 'title' if", "stored 'scratch' if"])
        let source = "class Spot: Object, Titled " + members
        try await expectPort(
            source, source.replacing("@objc dynamic", with: "@Persisted"),
            findings: ["warning: Realm stored 'title' if 'Titled'", "warning: Realm stored 'scratch' if"])
    }

    @Test(arguments: [
        ("let a = RealmProperty<AnyRealmValue>()", "var a: AnyRealmValue"),
        ("@objc dynamic var a = 0.5", "var a = 0.5"),
        ("let a = RealmOptional<Float>()", "var a: Float?"), ("@objc dynamic var a: Data?", "var a: Data?"),
        ("@objc dynamic var a = 1 as Float", "var a = 1 as Float"), ("let a = List<Int>()", "var a: List<Int>"),
        ("@objc dynamic var a: Dog?", "var a: Dog?"),
    ])
    func anIndexThatWouldNotCompileIsListed(source: String, result: String) async throws {
        try await expectMembers(
            source + "\noverride class func indexedProperties() -> [String] { [\"a\"] }", "@Persisted " + result,
            findings: ["'a' has lost its index"])
    }

    @Test func aKeyThatWouldNotCompileKeepsItsHook() async throws {
        let rest = " var a = Date()\noverride class func primaryKey() -> String? { \"a\" }"
        try await expectMembers("@objc dynamic" + rest, "@Persisted" + rest)
    }

    @Test func anEnumThatWouldNotCompileIsListed() async throws {
        let body = " { @available(*, deprecated) case a; func next() -> Size { .a } }"
        try await expectPort(
            "@objc enum Size: Int, RealmEnum" + body, "enum Size: Int, PersistableEnum" + body,
            findings: ["Write allCases"])
        try await expectPort(
            "@objc enum Size: UInt { case a }\nclass Dog: Object { @objc dynamic var a = Size.a }",
            findings: ["2: warning: Objective-C", "cannot store the type of 'a'"])
    }

    @Test func theNameOfAWrapperMustBeFree() async throws {
        try await expectMembers("@objc dynamic var a = 0\nprivate var _a = 0", findings: ["needs the name '_a'"])
    }
}
