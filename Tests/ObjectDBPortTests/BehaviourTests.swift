import Testing

/// Code that compiles after the port and acts otherwise. Each such line must be listed, and lines like it must not.
@Suite struct BehaviourTests {
    /// Ports a model, and a file of `lines`. Expects a warning with `words` on just those that end in `// !`.
    private func expectMarkedLines(
        _ lines: String, with model: String, words: String, at location: SourceLocation = #_sourceLocation
    ) async throws {
        let ported = try await Ported(["Model.swift": model, "Use.swift": "import RealmSwift\n" + lines], at: location)
        let listed = ported.findings.filter { $0.contains(words) }.compactMap { $0.firstMatch(of: /^Use.swift:(\d+)/) }
        let marked = lines.split(separator: "\n").enumerated().filter { $1.hasSuffix("// !") }.map { $0.offset + 2 }
        #expect(Set(listed.compactMap { Int($0.1) }).sorted() == marked, "\(ported.findings)", sourceLocation: location)
    }

    @Test func assigningACollectionIsListed() async throws {
        try await expectMarkedLines(
            """
            func f(box: Crate, other: Crate, shelf: Shelf, loose: List<Int>) {
                box.items = loose  // !
                find()?.tags = MutableSet()  // !
                (box.items, shelf.items) = (loose, [])  // !
                swap(&box.items, &other.items)  // !
                box[keyPath: \\.items] = loose  // !
                box.size = other.size  // !
                box.items[0] = 1
                box.items.append(1)
                shelf.items = []
                var items = loose
                items = loose
            }
            struct Shelf { var items: [Int]; mutating func clear() { items = []; self.items = [] } }
            extension Crate {
                func adopt(_ new: List<Int>) { items = new }  // !
                convenience init(items: List<Int>) { self.init(); self.items = items }  // !
                convenience init(c: C) throws { self.init(); items = try c.decodeIfPresent(L.self) ?? List() }
            }
            """,
            with:
                "class Crate: Object { var items = List<Int>(), tags = MutableSet<Int>(), size = RealmOptional<Int>() }",
            words: "copies the contents")
    }

    @Test(arguments: [
        "class Bird: Object { @objc dynamic var name = \"\"; @objc var call: String { name }; @objc func sing() {} }",
        "@objcMembers class Bird: Object { dynamic var name = \"\"; var call: String { name }; func sing() {} }",
        "class Bird: Object { @Persisted var name = \"\" }\n@objc extension Bird { var call: Int { 1 }; func sing() {} }",
        """
        class Bird: Object {
            @objc dynamic var name = "", call = ""
            @objc func sing() {}
            override class func ignoredProperties() -> [String] { [#keyPath(call)] }
        }
        """,
    ])
    func membersThatAreReadByNameAreListed(model: String) async throws {
        try await expectMarkedLines(
            """
            enum Key: String { case call, name }
            func f(bird: Bird, json: [String: Any], key: String) {
                bird.value(forKey: "call")  // !
                find().setValue(1, forKeyPath: "mate.call")  // !
                bird["call"]  // !
                bird[key]  // !
                bird.value(forKey: key)  // !
                bird.value(forKey: Key.call.rawValue)  // !
                bird.dictionaryWithValues(forKeys: ["name", "call"])  // !
                bird.setValuesForKeys(["call": 1])  // !
                let path = #keyPath(Bird.call)  // !
                NSPredicate(format: "call == %@", key)  // !
                NSPredicate(format: "%K == 1", "call")  // !
                bird.perform(Selector("sing"))  // !
                #if os(iOS)
                NSSortDescriptor(key: "call", ascending: true)  // !
                bird.observe(\\.call) { _, _ in }  // !
                #endif
                bird.value(forKey: "name")
                bird[Key.name.rawValue]
                NSPredicate(format: "name == %@", "call")
                json["call"]
                find()[key]
                UserDefaults.standard.value(forKey: key)
                print("call")
            }
            """, with: model, words: "found by name")
    }

    @Test func whatNeedsAStoredPropertyToBeObjectiveCIsListed() async throws {
        let model = "class Bird: Object { @objc dynamic var name = \"\" }"
        try await expectMarkedLines(
            """
            #if os(iOS)
            Bird().observe(\\.name) { _, _ in }  // !
            NSSortDescriptor(keyPath: \\Bird.name, ascending: true)  // !
            let getter = #selector(getter: Bird.name)  // !
            Progress().observe(\\.name) { _, _ in }
            #endif
            """, with: model, words: "no longer @objc")
        try await expectMarkedLines(
            """
            extension Object { var fields: Mirror { Mirror(reflecting: self) } }  // !
            struct Point { var fields: Mirror { Mirror(reflecting: self) } }
            """, with: model, words: "mirror")
    }

    @Test(arguments: [
        ("Codable", "", true), ("Payload", "", true), ("Both", "", true), ("Decodable", "", false),
        ("Encodable", "func json(with encoder: any Encoder) {}", true),
        ("Encodable", "func encode(to encoder: any Encoder) {}", false),
        ("Encodable", "enum CodingKeys: CodingKey { case id }", false),
        ("Content", "enum CodingKeys: CodingKey { case id, memo, next }", true),
    ])
    func nilThatIsNowEncodedIsListed(conformance: String, member: String, isListed: Bool) async throws {
        let ported = try await Ported([
            "A.swift": """
            protocol Payload: Encodable {}
            typealias Both = Sendable & Payload
            class Memo: Object, \(conformance) { @objc dynamic var id = 0, memo: String?, next: Memo!; \(member) }
            """
        ])
        let names = ported.findings.compactMap { $0.firstMatch(of: /'(\w+)' is encoded as null/)?.1 }
        #expect(names == (isListed ? ["memo", "next"] : []))
    }
}
