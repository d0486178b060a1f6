import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

/// Files of format 1 must be readable for ever. `Fixtures` has one, with its export.
///
/// `WRITE_FIXTURE=1 swift test --filter FormatTests` makes both again. Once a format is released, never do that.
@Suite(.serialized) struct FormatTests {
    private static let fixtures = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "Fixtures")
    private let file = fixtures.appending(path: "format-1.realm")
    private let dump = fixtures.appending(path: "format-1.jsonl")
    private let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    @Test(.enabled(if: ProcessInfo.processInfo.environment["WRITE_FIXTURE"] != nil))
    func writeFixture() async throws {
        try? FileManager.default.removeItem(at: file)
        try EveryType.write(to: directory.file().path)
        try await tool("backup", directory.file().path, file.path)
        try await Data(tool("export", directory.file().path).utf8).write(to: dump)
    }

    @Test func theFixtureReadsAsItDidAndTakesWrites() async throws {
        let path = directory.file().path
        try FileManager.default.copyItem(at: file, to: directory.file())
        #expect(try await tool("export", path) == String(contentsOf: dump, encoding: .utf8))
        #expect(try await tool("query", path, "Sample", "id == 2 AND added == 7", "--count") == "1\n")
        let session = try Session(database: Database.open(.file(path: path), creating: false))
        try session.write { session.catalog.deleteAllRows(of: [session.table(named: "Sample")!]) }
        #expect(try await tool("check", path) == "No faults in 0 objects.\n")
    }

    @Test func aDumpRebuildsEveryValueBitForBit() async throws {
        let paths = [directory.file("original").path, directory.file("rebuilt").path]
        try EveryType.write(to: paths[0])
        let text = try await tool("export", paths[0])
        try Data(text.utf8).write(to: directory.file("dump"))
        try await tool("import", paths[1], directory.file("dump").path)
        #expect(try await tool("export", paths[1]) == text)
        let values = try paths.map { path in
            let session = try Session(database: Database.open(.file(path: path), creating: false))
            let values = session.tables.flatMap(\.columns).flatMap { $0.table.rows.flatMap($0.values(at:)) }
            return withExtendedLifetime(session) { values.map { "\($0.word as Any) \($0.withBytes(Array.init))" } }
        }
        #expect(values[0] == values[1] && values[0].count > 500)
        try await tool("check", paths[1])
        #expect(try await tool("import", paths[1], directory.file("dump").path, status: 1).contains("exists already"))
    }

    @Test(arguments: ["table", "json", "csv"]) func everyTypeCanBePrinted(format: String) async throws {
        try FileManager.default.copyItem(at: file, to: directory.file())
        let text = try await tool("query", directory.file().path, "Sample", "--format", format)
        #expect(text.contains("2024-02-29T12:00:00.250Z") && text.contains("18446744073709551615"))
    }
}

/// A database with every type in every shape, and each way that a value can be stored.
private enum EveryType {
    static let samples: [(type: ValueType, values: [Value])] = [
        (.bool, [.bool(true), .bool(false)]),
        (.int, [.int(.min), .int(.max), .int(0)]),
        (.float, [.float(0.1), .float(-.infinity), .float(.leastNonzeroMagnitude)]),
        (.double, [.double(-0.0), .double(.nan), .double(1e300)]),
        (.decimal, ["1.50", "-1E+6000", "NaN"].map { .decimal(DecimalValue($0)!) }),
        (.string, [.string(""), .string("a\0\"\\\n\u{1b}é😀"), .string(String(repeating: "long ", count: 60))]),
        (.data, [.data(Data()), .data(Data(0...255))]),
        (.date, [730_900_800.25, 1e-30, -1e18].map { .date(Date(timeIntervalSinceReferenceDate: $0)) }),
        (.objectId, [.objectId(ObjectIdValue(seconds: 1, suffix: .max))]),
        (.uuid, [.uuid(UUID(uuidString: "E621E1F8-C36C-495A-93FC-0C247A3E6E5F")!)]),
    ]
    static let shapes: [ColumnType.Shape] = [.single, .list, .set, .map]

    static var model: Model {
        var properties = [Entity.Property(name: "id", type: ColumnType(.int))]
        for type in samples.map(\.type) + [.any, .link] {
            properties += shapes.map { shape in
                let isOptional = type != .link || shape == .single || shape == .map
                let type = ColumnType(
                    type, isOptional: isOptional, shape: shape, target: type == .link ? "Sample" : nil)
                return Entity.Property(name: "\(type.value.rawValue)_\(shape)", type: type)
            }
        }
        var (json, unsigned) = (ColumnType(.string, isOptional: true), ColumnType(.decimal, isOptional: true))
        (json.format, unsigned.format) = (.json, .unsigned)
        properties += [
            Entity.Property(name: "json", type: json), Entity.Property(name: "unsigned", type: unsigned),
            Entity.Property(name: "parts", type: ColumnType(.link, shape: .list, target: "Part")),
        ]
        let owner = ColumnType(.link, isOptional: true, target: "Sample")
        let indexes = [
            Entity.Index(["id"], kind: .primaryKey), Entity.Index(["string_single"]), Entity.Index(["decimal_single"]),
            Entity.Index(["int_single", "date_single"], kind: .unique),
        ]
        return Model(
            version: SchemaVersion(1),
            entities: [
                Entity(name: "Sample", properties: properties, indexes: indexes),
                Entity(
                    name: "Part", isEmbedded: true, properties: [.init(name: "back", type: owner, onDelete: .cascade)]),
            ])
    }

    static func write(to path: String) throws {
        let session = try Session(database: Database.open(.file(path: path), creating: true))
        var model = model
        try session.open(model)
        try session.write { try fill(session.table(named: "Sample")!) }
        try session.write { for table in session.tables { table.chunks.foldPatch() } }
        model.version = SchemaVersion(2, 1, 3)
        model.entities[0].properties.append(
            .init(name: "added", type: ColumnType(.int), defaultValue: .constant(.int(7))))
        try session.open(model)
        // The rest is in the chunks by now, and a small write leaves a patch.
        try session.write {
            let table = session.table(named: "Sample")!
            let edits: [String: Value] = ["added": .int(-8), "bool_single": .null, "json": .string("[]")]
            for (name, value) in edits { try table.column(storedAs: name)?.set(value, at: 1) }
            try table.column(storedAs: "data_single")?.set(.data(Data(0...200)), at: 4)
        }
    }

    private static func fill(_ table: Table) throws {
        func insert(into table: Table, _ first: Value = .null) throws -> RowID {
            RowID(table: table.id, key: try table.insert([first] + table.columns.dropFirst().map { _ in .null }))
        }
        func column(_ name: String) -> Column { table.column(storedAs: name)! }
        let catalog = table.catalog
        let all = try (0..<6).map { try insert(into: table, .int($0)) }
        catalog.delete([all[3], all[5]])
        let links = [all[4], all[0], all[4]].map(Value.link)
        for (type, values) in samples + [(.link, links), (.any, samples.flatMap(\.values) + links)] {
            let columns = shapes.map { column("\(type.rawValue)_\($0)") }
            for (index, value) in values.enumerated() {
                if index < 3 { try columns[0].set(value, at: RowKey(index)) }
                try columns[1].collection(at: 0).append(value)
                try columns[2].collection(at: 1).insert(member: value)
                try columns[3].collection(at: 2).setValue(value, forKey: "$key.\(index)")
            }
        }
        for number in 0..<500 { try column("int_list").collection(at: 4).append(.int(Int64(number * 7 % 100))) }
        try column("json").set(.string(#"{"a":[1]}"#), at: 0)
        try column("unsigned").set(.decimal(DecimalValue("18446744073709551615")!), at: 0)
        try column("parts").collection(at: 1).append(.link(insert(into: catalog.table(named: "Part")!, links[0])))
        let nested = [TableSchema.nestedList, .nestedDictionary].map { catalog.table($0.id)! }
        let (list, dictionary) = (try insert(into: nested[0]), try insert(into: nested[1]))
        try nested[1].columns[0].collection(at: dictionary.key).setValue(links[1], forKey: "first")
        try nested[0].columns[0].collection(at: list.key).append(.link(dictionary))
        try column("any_single").set(.link(list), at: 4)
    }
}
