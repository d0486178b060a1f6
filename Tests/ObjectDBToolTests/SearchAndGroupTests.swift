import ObjectDB
import TestSupport
import Testing

struct SearchAndGroupTests {
    final class Tea: Object {
        @Persisted(primaryKey: true) var name: String
        @Persisted(fullText: true) var notes: String
        @Persisted var price: Int
        @Persisted var base: Tea?
        @Persisted var tags: List<String>
    }

    private let fixture: TemporaryDirectory
    private var path: String { fixture.file().path }

    init() throws {
        fixture = try TemporaryDirectory()
        let realm = try Realm(configuration: Realm.Configuration(fileURL: fixture.file(), objectTypes: [Tea.self]))
        try realm.write {
            let base = realm.create(Tea.self, value: ["no 10", "smoky and dark", 4, NSNull(), ["a"]])
            realm.create(Tea.self, value: ["No 9", "Smoky!", 7, base, ["a", "b"]])
            realm.create(Tea.self, value: ["Oolong", "floral", 2, base])
        }
    }

    private func names(_ table: String) -> [Substring] { table.split(separator: "\n").dropFirst().map { $0.prefix(5) } }

    @Test func searchesRankAndSurviveADump() async throws {
        try await Data(tool("export", path).utf8).write(to: fixture.file("dump"))
        let copy = fixture.file("copy").path
        try await tool("import", copy, fixture.file("dump").path)
        #expect(try await tool("schema", copy).contains("full text"))
        #expect(try await names(tool("query", copy, "Tea", "--search", "smok*")) == ["No 9 ", "no 10"])
        #expect(try await tool("query", copy, "Tea", "notes TEXT 'dark'", "--explain").contains("index on Tea(notes)"))
        #expect(try await tool("query", copy, "Tea", "--search", "no", "--in", "name", "--count") == "2\n")
    }

    @Test func sortsTakeOrdersAndAggregates() async throws {
        #expect(
            try await names(tool("query", path, "Tea", "--sort", "name:natural:desc")) == ["Oolon", "no 10", "No 9 "])
        #expect(try await names(tool("query", path, "Tea", "--sort", "name:nocase")) == ["no 10", "No 9 ", "Oolon"])
        #expect(try await names(tool("query", path, "Tea", "--sort", "tags.@count")) == ["Oolon", "no 10", "No 9 "])
        #expect(try await tool("query", path, "Tea", "--sort", "name:nocase:natural", status: 2).contains(":natural"))
    }

    @Test func groupsHaveCountsAndAggregates() async throws {
        let groups = try await tool("query", path, "Tea", "--group", "base", "--summarize", "price", "--format", "json")
        #expect(
            groups.contains(
                #"{"base":"no 10","@count":2,"price.@sum":9,"price.@avg":4.5,"price.@min":2,"price.@max":7}"#))
        #expect(try await tool("query", path, "Tea", "--summarize", "price", status: 2).contains("needs --group"))
        #expect(
            try await tool("query", path, "Tea", "--group", "tags", status: 1).contains("leads through a collection"))
    }
}
