import Testing

/// Which properties become `@Persisted`, and how.
@Suite struct PropertyTests {
    @Test(arguments: [
        ("@objc dynamic var a = 0", "@Persisted var a = 0"),
        ("@objc dynamic var a: String? = nil  // why", "@Persisted var a: String? = nil  // why"),
        ("@objc dynamic var a: Dog!", "@Persisted var a: Dog!"),
        ("@objc dynamic var a: Elsewhere?", "@Persisted var a: Elsewhere?"),
        ("@objc dynamic var `default` = make()", "@Persisted var `default` = make()"),
        ("@objc dynamic public private(set) var a = 0", "@Persisted public private(set) var a = 0"),
        ("@objc private dynamic var a = 0", "@Persisted private var a = 0"),
        ("@objc\ndynamic var a = 0", "@Persisted\nvar a = 0"),
        ("@objc dynamic\nvar a = 0", "@Persisted\nvar a = 0"),
        ("@objc /* x */ dynamic /* y */ var a = 0", "@Persisted /* x */ /* y */ var a = 0"),
        ("@available(*, deprecated) @objc dynamic var a = 0", "@available(*, deprecated) @Persisted var a = 0"),
        ("@objc dynamic var a = 0; let b = List<Int>()", "@Persisted var a = 0; @Persisted var b: List<Int>"),
        ("let a = List<Dog>()", "@Persisted var a: List<Dog>"),
        ("private var a: List<Dog> = .init()", "@Persisted private var a: List<Dog>"),
        ("let a: List = List<Dog>.init()", "@Persisted var a: List<Dog>"),
        ("let a: List<Dog> = makeList()", "@Persisted var a: List<Dog> = makeList()"),
        ("let a = RealmSwift.MutableSet<Int?>()", "@Persisted var a: RealmSwift.MutableSet<Int?>"),
        ("let a = Map<String, Dog?>() // b", "@Persisted var a: Map<String, Dog?> // b"),
        ("let a = RealmOptional<Int>()", "@Persisted var a: Int?"),
        ("let a = RealmOptional<Float>(nil)", "@Persisted var a: Float?"),
        ("let a = RealmOptional(true)", "@Persisted var a: Bool? = true"),
        ("let a: RealmOptional<Int8> = RealmOptional(-1)", "@Persisted var a: Int8? = -1"),
        ("let a = RealmProperty<Double?>()", "@Persisted var a: Double?"),
        ("let a = RealmProperty<AnyRealmValue>()", "@Persisted var a: AnyRealmValue"),
        (
            #"let a = LinkingObjects(fromType: Dog.self, property: "b")"#,
            #"@Persisted(originProperty: "b") var a: LinkingObjects<Dog>"#
        ),
        (
            "let a: LinkingObjects<Dog> = .init(fromType: Dog.self, property: #keyPath(Dog.b))",
            #"@Persisted(originProperty: "b") var a: LinkingObjects<Dog>"#
        ),
        (
            "let a = LinkingObjects(\n    fromType: Dog.self,  // one\n    property: Keys.b  // two\n)",
            "@Persisted(originProperty: Keys.b) var a: LinkingObjects<Dog> // one\n// two"
        ),
        ("@objc dynamic var a = 0, b = \"\"", "@Persisted var a = 0\n@Persisted var b = \"\""),
        ("@objc dynamic private var a, b: Date?", "@Persisted private var a: Date?\n@Persisted private var b: Date?"),
        ("let a = 1,  // one\n    b = List<Int>(), c = 2", "let a = 1  // one\n@Persisted var b: List<Int>\nlet c = 2"),
        (
            "#if A\n@objc dynamic var a = 0\n#else\nlet a = List<Int>()\n#endif",
            "#if A\n@Persisted var a = 0\n#else\n@Persisted var a: List<Int>\n#endif"
        ),
    ])
    func storedPropertiesAreConverted(source: String, result: String) async throws {
        try await expectMembers(source, result)
    }

    @Test func otherMembersOnlyLoseObjectiveC() async throws {
        try await expectMembers(
            """
            @objc dynamic var stored = 0
            var plain = 0
            let formatter = Formatter.make()
            @objc let constant = 1
            @objc lazy var cached = List<Int>()
            @objc dynamic static var shared = 0
            static let all = List<Int>()
            @objc dynamic var computed: Int { get { 1 } set {} }
            @objc(barkLoudly)
            dynamic func bark() {}
            @objc override init() {}
            """,
            """
            @Persisted var stored = 0
            var plain = 0
            let formatter = Formatter.make()
            let constant = 1
            lazy var cached = List<Int>()
            static var shared = 0
            static let all = List<Int>()
            var computed: Int { get { 1 } set {} }
            func bark() {}
            override init() {}
            """)
    }

    @Test func objcMembersStoresWhatObjectiveCSees() async throws {
        try await expectMembers(
            """
            dynamic var a = 0
            public dynamic var b = Defaults.b
            private(set) var c = Date.distantPast
            @objc private dynamic var d = 0
            private var hidden = 0
            @nonobjc var excluded = 0
            var optionalNumber: Int?
            var array = [String]()
            var callback: (() -> Void)?
            let constant = ""
            fileprivate dynamic var unseen = 0
            dynamic var age: Int? = nil
            """,
            """
            @Persisted var a = 0
            @Persisted public var b = Defaults.b
            @Persisted private(set) var c = Date.distantPast
            @Persisted private var d = 0
            private var hidden = 0
            @nonobjc var excluded = 0
            var optionalNumber: Int?
            var array = [String]()
            var callback: (() -> Void)?
            let constant = ""
            fileprivate var unseen = 0
            var age: Int? = nil
            """, objcMembers: true,
            findings: [
                "5: warning: 'c' had a column", "13: warning: Realm did not store 'unseen'",
                "14: warning: Realm did not store 'age'",
            ])
    }

    @Test(arguments: [
        ("@objc var a = 0", "@Persisted var a = 0", "was not dynamic"),
        ("@objc weak dynamic var a: Dog?", "@Persisted var a: Dog?", "strong reference"),
        ("@objc dynamic var a = 0 { didSet { f() } }", "@Persisted var a = 0 { didSet { f() } }", "didSet"),
        ("@objc dynamic var a = NSDate()", "@Persisted var a = Date()", "not an NSDate"),
        ("@objc dynamic var a: NSData? = nil", "@Persisted var a: Data? = nil", "not an NSData"),
        ("@objc dynamic var a: NSString! = \"b\"", "@Persisted var a: String! = \"b\"", "not an NSString"),
        ("let a = List<Int>()\nvar b: List<Int>?", "@Persisted var a: List<Int>\nvar b: List<Int>?", "store 'b'"),
        ("@objc dynamic var a = 0\ndynamic var b = 0", "@Persisted var a = 0\ndynamic var b = 0", "store 'b'"),
        ("@Persisted var a = 0\n@objc dynamic var b = 0", "@Persisted var a = 0\nvar b = 0", "class uses @Persisted"),
        ("@Persisted var a = 0\nlet b = List<Int>()", "@Persisted var a = 0\nlet b = List<Int>()", "store 'b'"),
    ])
    func surprisesAreListed(source: String, result: String, warning: String) async throws {
        try await expectMembers(source, result, findings: [warning])
    }

    /// Converting the rest would make Realm drop the one that is left.
    @Test(arguments: [
        ("@objc dynamic var a = [String]()", "cannot store the type of 'a'"),
        ("@objc dynamic var a = Dog()", "must be optional"),
        ("@objc dynamic var a: NSDate = epoch()", "does not take NSDate"),
        ("@objc(other) dynamic var a = 0", "another name in Objective-C"),
        ("@objc @Clamped dynamic var a = 0", "has @Clamped"),
        ("@IBInspectable var a = 0", "has @IBInspectable"),
        ("@objc dynamic var (a, b) = pair()", "is a tuple"),
        ("let a = { List<Int>() }()", "may be one of Realm's collections"),
        ("let a = make(); static func make() -> List<Int> { List() }", "may be one of Realm's collections"),
        ("let a = RealmOptional(someNumber)", "plain form"),
        ("let a: LinkingObjects<Dog> = owners()", "fromType:"),
        ("#if os(iOS)\n@objc\n#endif\ndynamic var a = 0", "attributes under #if"),
        ("#if os(Linux)\n@Persisted var a = 0\n#endif", "Keep one style"),
    ])
    func oneDoubtLeavesTheClassAsItIs(source: String, reason: String) async throws {
        try await expectMembers("@objc dynamic var name = \"\"\n" + source, findings: [reason])
    }

    @Test func whatRealmStoredMustBeCertain() async throws {
        try await expectMembers(
            "dynamic var a = 0\nvar b = Defaults.b", objcMembers: true, findings: ["4: error: The class 'Dog' was left"]
        )
        try await expectMembers("dynamic var a = 0\nlet b = List<Int>()", findings: ["dynamic but not @objc"])
    }

    @Test func aliasesAreFollowed() async throws {
        let aliases = "typealias Base = RealmSwift.Object\ntypealias Dogs = List<Dog>\ntypealias Many<T> = List<T>\n"
        try await expectPort(
            aliases + "class Dog: Base {\n    let a = Dogs()\n    let b = Many<Int>()\n}",
            aliases + "class Dog: Base {\n    @Persisted var a: Dogs\n    @Persisted var b: Many<Int>\n}")
        try await expectPort("typealias A = B\ntypealias B = A\nclass C: D {}\nclass D: C {}\nclass E: A {}")
    }

    @Test func theAppsOwnListIsNotRealms() async throws {
        try await expectPort("struct List<T> {}\nclass Dog: Object { let a = List<Int>() }")
        let model = "class Dog: Object { let a = List<Int>() }"
        let ported = try await Ported(["A.swift": model, "B.swift": "struct List<T> {}"])
        #expect(ported.files["A.swift"] == model)
        ported.expectFindings(["as in RealmSwift.List<Dog>"])
    }

    @Test func changesToCodingAreListed() async throws {
        for (method, findings) in [("", ["synthesized encoding"]), ("func encode(to encoder: any Encoder) {}", [])] {
            try await expectPort(
                "class A: Object, Codable { @objc dynamic var a = 0; \(method) }",
                "class A: Object, Codable { @Persisted var a = 0; \(method) }", findings: findings)
        }
        try await expectPort(
            "class A: Object, Decodable { let a = List<Int>(); let b = List<Int>(); enum CodingKeys { case a } }",
            "class A: Object, Decodable { @Persisted var a: List<Int>; @Persisted var b: List<Int>; "
                + "enum CodingKeys { case a } }", findings: ["'a' was a constant"])
    }

    @Test func superInitComesBeforeStoredProperties() async throws {
        try await expectMembers(
            """
            @objc dynamic var a = 0
            init(b: Int) {  // first
                a = b
                super.init()
                print(b)
            }
            init(c: Int) { self.a = c }
            init(d: Int) { super.init(); a = d }
            override init() {}
            convenience init(e: Int) { self.init(); a = e }
            """,
            """
            @Persisted var a = 0
            init(b: Int) {  // first
                super.init()
                a = b
                print(b)
            }
            init(c: Int) { super.init(); self.a = c }
            init(d: Int) { super.init(); a = d }
            override init() {}
            convenience init(e: Int) { self.init(); a = e }
            """)
        let rest = "var a = 0\nlet b: Int\noverride init() { a = 1; b = 2; super.init() }"
        try await expectMembers("@objc dynamic " + rest, "@Persisted " + rest, findings: ["5: warning: A @Persisted"])
    }
}
