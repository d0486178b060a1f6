import ObjectDBCore
import TestSupport
import Testing

@testable import ObjectDBExchange

struct DumpTests {
    @Test(arguments: [
        ("{\"objects\":5}\n", "", "cut short"), ("\"objects\":5", "\"objects\":6", "should have 6 objects"),
        ("\"parent\":1", "\"parent\":7", "links to object 7 of 'Item', which does not exist"),
        ("\"box\":0", "\"box\":null", "has no owner"), ("\"box\":null", "\"box\":0", "has another owner"),
        ("\"price\":-1.0", "\"price\":[]", "field 'price'"), ("\"objectdb\":1", "\"objectdb\":3", "newer version"),
        ("\"Item\":16", "\"Item\":1", "ids of the classes"),
        ("{\"classes\"", "id,name\n{\"classes\"", "pass --class"),
    ])
    func aFaultyDumpLeavesNoFile(old: String, new: String, words: String) throws {
        let directory = try TemporaryDirectory()
        let input = try TextInput(Array(Shop(Shop.json).dump.replacing(old, with: new).utf8))
        expectRefusal(words) { try Dump.restore(input, to: directory.file().path) }
        #expect(try directory.contents().isEmpty)
    }

    @Test func tablesKeepTheIDsThatObjectIdentifiersHave() throws {
        let session = try Session(database: Database.open(.memory(name: #function), creating: true))
        var model = Model(version: SchemaVersion(0), entities: ["A", "B"].map { Entity(name: $0, properties: []) })
        try session.open(model)
        model.version = SchemaVersion(1)
        model.entities[0].properties = [Entity.Property(name: "later", type: ColumnType(.int))]
        try session.open(model)
        let directory = try TemporaryDirectory()
        #expect(try restore(session, in: directory).schema.tables.map(\.id) == session.schema.tables.map(\.id))
    }

    private func restore(_ session: Session, in directory: TemporaryDirectory) throws -> Session {
        var dump: [UInt8] = []
        try Dump.export(session) { dump += ($0 + "\n").utf8 }
        _ = try Dump.restore(TextInput(dump), to: directory.file().path)
        return try Session(database: Database.open(.file(path: directory.file().path), creating: false))
    }

    @Test func aPropertyThatHidesAnInheritedOneIsRestored() throws {
        let size = Entity.Property(name: "size", type: ColumnType(.int))
        var dog = Entity(name: "Dog", properties: [size])
        dog.superclass = "Animal"
        let session = try Session(database: Database.open(.memory(name: #function), creating: true))
        try session.open(Model(version: SchemaVersion(0), entities: [Entity(name: "Animal", properties: []), dog]))
        let kind = try #require(session.catalog.storedClass(storedAs: "Dog"))
        try session.write { try kind.column(storedAs: "size")?.set(.int(20), at: kind.table.insert(kind.blankRow)) }
        try session.open(Model(version: SchemaVersion(1), entities: [Entity(name: "Animal", properties: [size])]))

        let directory = try TemporaryDirectory()
        let restored = try restore(session, in: directory)
        let table = try #require(restored.table(named: "Animal"))
        #expect(["size", "Dog.size"].map { table.column(storedAs: $0)?.value(at: 0) } == [.int(0), .int(20)])
        withExtendedLifetime(restored) {}
    }
}
