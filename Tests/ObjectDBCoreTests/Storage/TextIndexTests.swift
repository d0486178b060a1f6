import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

struct TextIndexTests {
    private static let model = Model.items(
        0, ["text": ColumnType(.string)], indexes: [Entity.Index(["text"], kind: .text)])

    private func fill(_ session: Session) throws {
        try session.write { for text in ["Tea, tea", "Thé 東京", ""] { _ = try session.notes.insert([.string(text)]) } }
    }

    private func reopen(_ file: EncodedFile) throws -> Session {
        let session = try Session(database: file.database())
        try session.open(Self.model)
        return session
    }

    /// The first step of the plan of a search, and the rows that it finds.
    private func search(_ session: Session) throws -> String {
        let selection = try Selection(.table(session.notes)).searching(PropertyPath(dotted: "text"), for: "tea")
        return "\(selection.explain().prefix(4)) \(selection.evaluate().compactMap(\.target?.key))"
    }

    private func addEntry(_ key: [UInt8], row: RowKey, to session: Session) throws {
        try session.write { key.withUnsafeBytes { session.notes.indexes[0].tree.change($0, row: row, by: 1) } }
    }

    @Test func theEntriesAreThoseOfTheFormat() throws {
        let file = try EncodedFile(.format2)
        let session = try file.open(Self.model)
        try fill(session)
        var entries: [String] = []
        session.notes.indexes[0].tree.scan(from: Bytes(start: nil, count: 0), to: nil) { entry in
            let key = entry.key[0] == 0 ? entry.key.first(2) : entry.key
            entries.append("\(String(decoding: key, as: UTF8.self)) \(entry.row) ×\(entry.count)")
            return true
        }
        #expect(
            entries == [
                "\0\u{1} 0 ×3", "\u{1} 0 ×5", "\u{2} 0 ×2", "\u{2} 1 ×3", "tea\0 0 ×2", "the\0 1 ×1", "京\0 1 ×1",
                "東京\0 1 ×1",
            ])
        #expect(WordList.version[1] >= 15)
    }

    @Test func aCheckFindsAStrayEntry() throws {
        let file = try EncodedFile(.format2)
        let session = try file.open(Self.model)
        try fill(session)
        #expect(Checker.faults(in: session) == [])
        try addEntry(Array("tea\0".utf8), row: 1, to: session)
        #expect(
            Checker.faults(in: session).first?.hasPrefix("The full-text index of 'Item.text' does not match") == true)
    }

    @Test(arguments: EncodedFile.Kind.allCases.filter { $0 != .format1 })
    func whatOtherRulesWroteIsNotTrustedAndIsBuiltAgain(kind: EncodedFile.Kind) throws {
        let file = try EncodedFile(kind)
        do {
            let session = try file.open(Self.model)
            try fill(session)
            try addEntry([0, 1, 99, 0], row: 0, to: session)
            try addEntry(Array("tea\0".utf8), row: 1, to: session)
            #expect(try search(session) == "Scan [0]")
            #expect(Checker.faults(in: session) == [])
        }
        let session = try reopen(file)
        #expect(try search(session) == "Find [0]")
        #expect(Checker.faults(in: session) == [])
    }

    @Test func aFileOfFormat1GetsTheIndexOnlyWithItsUpgrade() throws {
        let file = try EncodedFile(.format1)
        do {
            let session = try file.open(Self.model)
            try fill(session)
            #expect(session.schema.tables[0].indexes == [])
            #expect(try search(session) == "Scan [0]")
        }
        #expect(try search(reopen(file)) == "Find [0]")
    }

    @Test func recoveryBuildsItAnew() throws {
        let file = try EncodedFile(.format2)
        let session = try file.open(Self.model)
        try fill(session)
        let path = file.directory.file("recovered").path
        _ = try Recovery.recover(session, to: path)
        #expect(try search(Session(database: Database.open(.file(path: path), creating: false))) == "Find [0]")
    }

    @Test func onlyOneStringCanHaveIt() {
        let model = Model.items(0, ["size": ColumnType(.int)], indexes: [Entity.Index(["size"], kind: .text)])
        expectFailure(.invalidSchema, "a full-text index takes one string") { try model.validate() }
    }
}
