import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

/// Files of every format must be readable for ever. `Fixtures` has one of each with its export.
@Suite(.serialized) struct FormatTests {
    private static let keyFile: String = FormatFixture.directory.appending(path: "encrypted.key").path
    private let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    /// The path of a copy of a fixture.
    private func copy(_ name: String) throws -> String { try FormatFixture(name).copy(to: directory).path }

    private func dump(_ name: String) throws -> String {
        try String(contentsOf: FormatFixture.directory.appending(path: "\(name).jsonl"), encoding: .utf8)
    }

    /// The export of a fixture, without what the release that made it did not export.
    private func export(_ path: String, format: Int) async throws -> String {
        let text = try await tool("export", path)
        return format == 1 ? text.replacing(/"tableIDs":\{.*?\},/, with: "") : text
    }

    private func open(_ fixture: FormatFixture) throws -> Session {
        let key = try fixture.key.map(EncryptionKey.init)
        return try Session(database: Database.open(.file(path: copy("\(fixture)")), creating: false, key: key))
    }

    @Test(.enabled(if: FormatFixture.areRewritten)) func writeFixtures() async throws {
        try EveryType.write(to: directory.file().path)
        for fixture in FormatFixture.pair("format-2") {
            let file = directory.file("new \(fixture)")
            try EveryType.copy(directory.file().path, to: file.path, key: fixture.key.map(EncryptionKey.init))
            try fixture.replace(with: file)
        }
        let export = try await tool("export", copy("format-2"))
        try Data(export.utf8).write(to: FormatFixture.directory.appending(path: "format-2.jsonl"))
    }

    @Test(arguments: FormatFixture.pair("format-2")) func theSecondFixturesHaveEveryLayout(_ fixture: FormatFixture)
        throws
    {
        let session = try open(fixture)
        var chunks: [(layout: UInt8, flags: UInt8)] = []
        var blocks: Set<UInt8> = []
        var directoryLevels: Set<UInt8> = []
        let footing = session.store.snapshot.requireFooting()
        try footing.forEachValue(in: .chunks, encoding: session.store.encoding) { _, value in
            chunks.append((value[0], value[1]))
        }
        try footing.forEachValue(in: .indexes, encoding: session.store.encoding) { key, value in
            if fixture.key != nil, StorageKey.number(of: key) == 0 {
                directoryLevels.insert(value[1])
            } else if value[0] | value[1] == 0 {
                blocks.insert(value[2])
            }
        }
        #expect(Set(chunks.map(\.layout)) == [0, 1, 2, 3, 4, 5, 6, 8, 9, 10])
        #expect(chunks.reduce(0) { $0 | $1.flags } == 15)
        #expect(Set(chunks.filter { $0.flags & 8 != 0 }.map(\.layout)) == [1, 2, 3, 4])
        #expect(blocks == [0, 1, 2, 3, 4])
        #expect(directoryLevels == (fixture.key == nil ? [] : [0, 1]))
        #expect(session.table(named: "Sample")?.chunks.patch != nil)
        let changes = try #require(
            Journal(store: session.store).changes(after: session.version - 1, through: session.version))
        #expect(changes[.inserted].members.map(\.key) == [6])
        #expect(changes[.deleted].members.map(\.key) == [6])
        #expect(changes.edits?.values.joined().count == 4)
    }

    @Test(arguments: FormatFixture.pair("format-2")) func theSecondFixturesAnswerFromTheirIndexes(
        _ fixture: FormatFixture
    ) throws {
        let session = try open(fixture)
        #expect(Checker.faults(in: session) == [])
        for index in session.tables.flatMap(\.indexes) where index.text == nil {
            for row in index.columns[0].table.rows {
                #expect(index.rows(with: index.columns.map { $0.value(at: row) }).contains(row), "The \(index.title)")
            }
        }
        let animals = try #require(session.table(named: "Animal"))
        #expect(animals.rows.map { animals.storedClass(at: $0).name } == ["Animal", "Dog", "Puppy", "Cat"])
        let words = try #require(animals.indexes.compactMap(\.text).first)
        for (word, rows) in ["cafe": [0, 2], "strasse": [0], "東京": [1], "fin": [2], "gone": []] as [String: [RowKey]] {
            #expect(words.postings(of: SearchTerm(bytes: Array(word.utf8))).map(\.row) == rows, "\(word)")
        }
    }

    @Test(arguments: [1, 2]) func aFixtureReadsAsItDidAndTakesWrites(format: Int) async throws {
        let path = try copy("format-\(format)")
        #expect(try await export(path, format: format) == dump("format-\(format)"))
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
        #expect(try await export(path, format: 1) == dump("format-1"))
    }

    #if Encryption
        @Test func everyCommandWorksOnTheEncryptedFixture() async throws {
            let path = try copy("format-2-encrypted")
            let key = "--key-file=" + Self.keyFile
            #expect(try await tool("check", path, status: 1).contains("no encryption key"))
            let text = try await tool("export", path, key)
            // The first line has the file's identifier, and here one more index.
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
            let path = try copy("format-2-encrypted")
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
            // Subclasses get new ids, and their columns other places.
            let columns = session.tables.flatMap(\.columns).filter { $0 !== $0.table.classColumn }
            let values = columns.sorted { $0.qualifiedName < $1.qualifiedName }.flatMap {
                $0.table.rows.flatMap($0.values(at:))
            }
            return withExtendedLifetime(session) { values.map { "\($0.word as Any) \($0.withBytes(Array.init))" } }
        }
        #expect(values[0] == values[1] && values[0].count > 500)
        try await tool("check", paths[1])
        #expect(try await tool("import", paths[1], directory.file("dump").path, status: 1).contains("exists already"))
    }

    @Test(arguments: ["table", "json", "csv"]) func everyTypeCanBePrinted(format: String) async throws {
        let text = try await tool("query", copy("format-1"), "Sample", "--format", format)
        #expect(text.contains("2024-02-29T12:00:00.250Z") && text.contains("18446744073709551615"))
    }
}
