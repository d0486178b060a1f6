import Testing

/// `primaryKey()`, `indexedProperties()` and `ignoredProperties()`.
@Suite struct HookTests {
    @Test func hooksBecomeAttributes() async throws {
        try await expectMembers(
            """
            override static func primaryKey() -> String? { "id" }

            @objc dynamic var id = 0, name = "", scratch = 0

            override class func indexedProperties() -> [String] {
                return ["id", #keyPath(Dog.name)]
            }
            @objc public override class func ignoredProperties() -> [String] { ["scratch", "label"] }

            var label: String { name }
            """,
            """
            @Persisted(primaryKey: true) var id = 0
            @Persisted(indexed: true) var name = ""
            var scratch = 0

            var label: String { name }
            """)
    }

    @Test func theirCommentsStay() async throws {
        try await expectMembers(
            """
            @objc dynamic var id = 0
            // MARK: Realm
            override static func primaryKey() -> String? {
                // The server's
                return "id" /* own */
            }
            """,
            """
            @Persisted(primaryKey: true) var id = 0
            // MARK: Realm
            // The server's
            /* own */
            """)
    }

    @Test func constantsAreRead() async throws {
        let constants = "enum Key: String { case a, other = \"b\" }\nstatic let names = [\"c\"]\n"
        try await expectMembers(
            constants + """
                @objc dynamic var a = 0, b = 0, c = 0
                override class func indexedProperties() -> [String] { [Key.a.rawValue, Key.other.rawValue] + names }
                """,
            constants + ["a", "b", "c"].map { "@Persisted(indexed: true) var \($0) = 0" }.joined(separator: "\n"))
    }

    @Test func parenthesesAndAnEmptyArrayAreRead() async throws {
        try await expectMembers(
            """
            @objc dynamic var id = 0
            override class func primaryKey() -> String? { return ("id") }
            override class func ignoredProperties() -> [String] { return [String]() }
            """, "@Persisted(primaryKey: true) var id = 0")
    }

    @Test func hooksAreFoundInExtensions() async throws {
        let ported = try await Ported([
            "A.swift": "import RealmSwift\nclass Dog: Object { @objc dynamic var id = 0, age = 0 }\n",
            "B.swift": """
            extension Dog {
                override static func primaryKey() -> String? { "id" }
            }
            extension Dog: Named {
                override static func ignoredProperties() -> [String] { ["age"] }
            }
            """,
        ])
        #expect(ported.files["A.swift"]?.contains("@Persisted(primaryKey: true) var id = 0\nvar age = 0") == true)
        #expect(ported.files["B.swift"] == "extension Dog: Named {\n}")
        ported.expectFindings([])
    }

    @Test(arguments: [
        "override static func primaryKey() -> String? { keyName() }",
        "#if A\noverride static func primaryKey() -> String? { \"id\" }\n#endif",
        "override static func primaryKey() -> String? { \"id\" }\nvar key: String? { Self.primaryKey() }",
        "override static func ignoredProperties() -> [String] { [\"ofSomeSubclass\"] }",
        "let cache = List<Int>()\noverride static func ignoredProperties() -> [String] { [\"cache\"] }",
    ])
    func aHookThatSaysMoreStays(hook: String) async throws {
        try await expectMembers("@objc dynamic var id = 0\n" + hook, "@Persisted var id = 0\n" + hook)
    }

    @Test(arguments: [
        "override static func ignoredProperties() -> [String] { names.map(\\.name) }",
        "override static func ignoredProperties() -> [String] { [\"i\" + \"d\"] }",
        "override static func indexedProperties() -> [String] { [\"\\(prefix)d\"] }",
        "static var names = [\"id\"]\noverride static func indexedProperties() -> [String] { names }",
        "static let a = b, b = a\noverride static func indexedProperties() -> [String] { a }",
        "#if A\noverride static func ignoredProperties() -> [String] { [\"id\"] }\n#endif",
    ])
    func aHookThatCannotBeReadLeavesTheClassAsItIs(hook: String) async throws {
        try await expectMembers("@objc dynamic var id = 0\n" + hook, findings: ["cannot be worked out"])
    }

    @Test func aSubclassInheritsHooksForItsOwnProperties() async throws {
        let hooks = """
                override class func primaryKey() -> String? { "id" }
                override class func indexedProperties() -> [String] { ["name"] }
                override class func ignoredProperties() -> [String] { ["scratch"] }
            """
        try await expectPort(
            "class Base: Object {\n\(hooks)\n}\nclass Dog: Base {\n    @objc dynamic var id = 0, name = 0, scratch = 0\n}",
            """
            class Base: Object {
            \(hooks)
            }
            class Dog: Base {
                @Persisted var id = 0
                @Persisted(indexed: true) var name = 0
                var scratch = 0
            }
            """)
    }

    @Test func aSubclassChoosesTheKeyButNothingElseOfItsParent() async throws {
        let rest = """
             var id = 0
                override class func primaryKey() -> String? { "id" }
            }
            class Dog: Base {
                override class func primaryKey() -> String? { nil }
                override class func indexedProperties() -> [String] { ["id"] }
                override class func ignoredProperties() -> [String] { ["id"] }
            }
            """
        try await expectPort(
            "class Base: Object {\n    @objc dynamic" + rest, "class Base: Object {\n    @Persisted" + rest,
            findings: [
                "8: warning: indexedProperties() has no effect", "9: warning: ignoredProperties() has no effect",
            ])
    }
}
