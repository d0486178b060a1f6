import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

/// Files of every format must be readable for ever. `Fixtures` has one of each with its export, and an encrypted one.
///
/// `WRITE_FIXTURE=1 swift test --enable-all-traits --filter FormatTests` makes those of the current format again. Once
/// a format is released, never do that.
@Suite(.serialized) struct FormatTests {
    private static let fixtures = URL(filePath: #filePath).deletingLastPathComponent().appending(path: "Fixtures")
    private static let keyFile = fixtures.appending(path: "encrypted.key").path
    private let file = fixtures.appending(path: "format-1.realm")
    private let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    /// The path of a copy of a fixture.
    private func copy(_ name: String) throws -> String {
        try FileManager.default.copyItem(at: Self.fixtures.appending(path: "\(name).realm"), to: directory.file(name))
        return directory.file(name).path
    }

    private func dump(_ name: String) throws -> String {
        try String(contentsOf: Self.fixtures.appending(path: "\(name).jsonl"), encoding: .utf8)
    }

    @Test(.enabled(if: ProcessInfo.processInfo.environment["WRITE_FIXTURE"] != nil))
    func writeFixtures() async throws {
        try EveryType.write(to: directory.file().path)
        let session = try Session(database: Database.open(.file(path: directory.file().path), creating: false))
        for (name, key) in [("format-2", nil), ("encrypted", try EncryptionKey(Data(0..<64)))] {
            let path = Self.fixtures.appending(path: "\(name).realm").path
            unlink(path)
            try session.writeCopy(to: path, key: key)
        }
        try await Data(tool("export", copy("format-2")).utf8).write(to: Self.fixtures.appending(path: "format-2.jsonl"))
    }

    @Test(arguments: [1, 2]) func aFixtureReadsAsItDidAndTakesWrites(format: Int) async throws {
        let path = try copy("format-\(format)")
        #expect(try await tool("export", path) == dump("format-\(format)"))
        #expect(try await tool("query", path, "Sample", "id == 2 AND added == 7", "--count") == "1\n")
        try await tool("check", path)
        let session = try Session(database: Database.open(.file(path: path), creating: false))
        try session.write { session.catalog.deleteAllRows(of: session.classes.filter { !$0.isEmbedded }) }
        #expect(try await tool("check", path) == "No faults in 0 objects.\n")
        #expect(session.database.format.rawValue == format)
    }

    @Test func theFirstFixtureIsTheSameAfterAnUpgradeAndACompaction() async throws {
        let path = try copy("format-1")
        do {
            let session = try Session(database: Database.open(.file(path: path), creating: false))
            try session.upgradeFormatIfAlone()
            #expect(session.database.format == .second)
        }
        try await tool("compact", path)
        try await tool("check", path)
        #expect(try await tool("export", path) == dump("format-1"))
    }

    #if Encryption
        @Test func everyCommandWorksOnTheEncryptedFixture() async throws {
            let path = try copy("encrypted")
            let key = "--key-file=" + Self.keyFile
            #expect(try await tool("check", path, status: 1).contains("no encryption key"))
            let text = try await tool("export", path, key)
            // The first line has the file's identifier.
            #expect(try text.drop { $0 != "\n" } == dump("format-2").drop { $0 != "\n" })
            #expect(try await tool("query", path, "Sample", "id == 2", "--count", key) == "1\n")
            for command in ["schema", "stat", "compact", "check"] { try await tool(command, path, key) }
            try Data(text.utf8).write(to: directory.file("dump"))
            try await tool("import", path + "-import", directory.file("dump").path, key)
            for command in ["backup", "recover"] { try await tool(command, path, "\(path)-\(command)", key) }
            try Data(0..<64).write(to: directory.file("raw"))
            for made in ["import", "backup", "recover"] {
                try await tool("check", "\(path)-\(made)", "--key-file", directory.file("raw").path)
            }
        }

        @Test func aBadKeyFileIsRefusedAndNotShown() async throws {
            let digits = String(repeating: "5a", count: 63)
            try Data(digits.utf8).write(to: directory.file("short"))
            let path = try copy("encrypted")
            for option in ["--key-file=" + directory.file("short").path, "--key-file=" + digits] {
                let message = try await tool("check", path, option, status: 1)
                #expect(message.contains("key") && !message.contains("5a5a"))
            }
            #expect(try await !tool("check", path, "--key=" + digits, status: 2).contains("5a5a"))
        }
    #endif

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
                Entity(
                    name: "Many",
                    properties: ["upper", "lower", "colour"].map { .init(name: $0, type: ColumnType(.string)) }
                        + [.init(name: "price", type: ColumnType(.double))],
                    indexes: ["upper", "lower", "colour", "price"].map { Entity.Index([$0]) }),
            ])
    }

    static func write(to path: String) throws {
        let session = try Session(database: Database.open(.file(path: path), creating: true))
        var model = model
        try session.open(model)
        try session.write { try fill(session.table(named: "Sample")!) }
        try session.write {
            for number in 0..<20 {
                let uuid = String(format: "%02X21E1F8-C36C-495A-93FC-0C247A3E6E5F", number * 37 % 256)
                let texts = [uuid, uuid.lowercased(), ["red", "green"][number % 2]]
                _ = try session.table(named: "Many")!.insert(texts.map(Value.string) + [.double(Double(number) / 20)])
            }
        }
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
