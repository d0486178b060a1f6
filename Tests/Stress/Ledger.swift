import Foundation
import ObjectDBCore

/// A database whose whole contents follow from the number of its last commit, so that half a commit shows.
struct Ledger {
    private static let keptEntries: Int64 = 40
    private static let model = Model(
        version: SchemaVersion(1),
        entities: [
            Entity(
                name: "Entry",
                properties: [
                    Entity.Property(name: "number", type: ColumnType(.int)),
                    Entity.Property(name: "text", type: ColumnType(.string)),
                ], indexes: [Entity.Index(["number"], kind: .primaryKey)]),
            Entity(
                name: "Head",
                properties: [
                    Entity.Property(name: "last", type: ColumnType(.int)),
                    Entity.Property(name: "entries", type: ColumnType(.link, shape: .list, target: "Entry")),
                ]),
        ])

    let session: Session
    let entries: Table
    private let head: Table

    init(path: String) throws {
        session = try Session(database: Database.open(.file(path: path), creating: true))
        try session.open(Self.model)
        entries = session.table(named: "Entry")!
        head = session.table(named: "Head")!
    }

    var last: Int64 { head.count == 0 ? 0 : head.columns[0].value(at: 0).word! }

    /// Commits the next entry, and returns its number.
    @discardableResult
    func advance() throws -> Int64 {
        try session.write {
            let number = last + 1
            if head.count == 0 { _ = try head.insert([.int(0), .null]) }
            let row = try entries.insert([.int(number), Self.text(of: number)])
            try head.columns[1].collection(at: 0).append(.link(RowID(table: entries.id, key: row)))
            if let old = entries.row(withPrimaryKey: .int(number - Self.keptEntries)) {
                session.catalog.delete([RowID(table: entries.id, key: old)])
            }
            try head.columns[0].set(.int(number), at: 0)
            return number
        }
    }

    func verify() throws {
        let numbers = Array((0...last).dropFirst().suffix(Int(Self.keptEntries)))
        let rows = head.count == 0 ? [] : head.columns[1].values(at: 0).map { $0.target!.key }
        let isWhole =
            rows == Array(entries.rows) && rows.map(entries.columns[0].value) == numbers.map(Value.int)
            && rows.map(entries.columns[1].value) == numbers.map(Self.text)
        try require(isWhole, "Commit \(last) is not whole.")
    }

    /// From a few bytes to a few pages.
    private static func text(of number: Int64) -> Value {
        .string(String(repeating: "\(number) ", count: 1 << (number % 11)))
    }
}
