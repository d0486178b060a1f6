import SwiftData
import TestSupport
import Testing

/// The tool converts a store by the model that the store records.
@Suite(.needsSQLite) struct StoreToolTests {
    @Test func aProgramOpensTheGraphThatTheToolImported() async throws {
        let zoo = try Zoo(seed: 8, recordsModel: true)
        let before = try Data(contentsOf: zoo.store.url)
        #expect(try Zoo.contents(of: await Zoo.open(zoo.store.imported())) == zoo.expected)
        #expect(try Data(contentsOf: zoo.store.url) == before)
    }

    @Test func structsEnumsAndArraysBecomeJSON() async throws {
        let store = try Shop.store(recordsModel: true)
        // The external files of a converted store are still found for its original.
        _ = try store.open(Shop.Order.self)
        let new = try await store.imported(from: store.companion(".original"))
        let lines = try await Command.run(product: "objectdb", ["export", new.path]).output.split(separator: "\n")
        let buyer =
            #"{"city":"Oslo","id":"\#(Shop.ids[0])","labels":["large","small"],"place":{"floor":-3,"since":60}}"#
        let parts = [
            buyer, #""state":"{"shut":{}}""#, #""size":"large""#, #""rank":9"#, #"["é🙂","#,
            Shop.scan.base64EncodedString(),
        ]
        // An export has JSON as a string.
        let first = try #require(lines.first { $0.contains("Oslo") }).replacing(#"\""#, with: "\"")
        #expect(parts.filter { !first.contains($0) } == [], "\(first.prefix(600))")
    }

    @Test func aWideEnumAndAStructOfNilsKeepTheirValues() async throws {
        let cases = (0..<300).map { "c\($0)x" }
        let model: [Recorded] = [
            .attribute("code", 2100, elements: cases.map { .attribute($0, 700) }),
            .composite("look", .attribute("font", 700, isOptional: true)),
        ]
        let store = try MadeStore(
            entities: ["Item"],
            tables: ["ZITEM": (cases + ["font"]).map { "Z\($0.uppercased()) VARCHAR" }.joined(separator: ", ")],
            rows: ["ZITEM (Z_PK, Z_ENT, ZC299X) VALUES (1, 1, 'c299x')"], model: [.entity("Item", model)])
        let export = try await Command.run(product: "objectdb", ["export", store.url.path])
        #expect(export.output.contains(#""code":"{\"c299x\":{}}","look":"{}""#), "\(export.errors)")
    }

    @Test func aStoreCanBeQueriedAsItIs() async throws {
        let store = try Shop.store(recordsModel: true)
        let before = try store.directory.contents()
        let query = try await Command.run(
            product: "objectdb", ["query", store.url.path, "Order", "size == 'small'", "--count"])
        #expect(query.output == "2\n", "\(query.errors)")
        let schema = try await Command.run(product: "objectdb", ["schema", store.url.path])
        #expect(schema.output.contains("unique") && !schema.output.contains("cached"), "\(schema.output)")
        #expect(try store.directory.contents() == before)
    }

    @Test(arguments: [
        (false, "SELECT 1", "too old"), (true, "ALTER TABLE ZORDER ADD COLUMN ZMORE BLOB", "ZORDER.ZMORE"),
        (true, "DROP TABLE Z_PRIMARYKEY", "no store of"),
    ])
    func whatCannotBeImportedMakesNoFile(recordsModel: Bool, change: String, words: String) async throws {
        let store = try Shop.store(recordsModel: recordsModel)
        try store.run([change])
        let before = try store.directory.contents()
        let run = try await Command.run(
            product: "objectdb", ["import", store.directory.file("new").path, store.url.path])
        #expect(run.status == 1 && run.errors.contains(words), "\(run.errors)")
        #expect(try store.directory.contents() == before)
    }
}
