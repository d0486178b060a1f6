import TestSupport
import Testing

@testable import ObjectDBCore

struct PatchTests {
    private static let types: KeyValuePairs<String, ColumnType> = [
        "number": ColumnType(.int, isOptional: true), "text": ColumnType(.string, isOptional: true),
        "list": ColumnType(.int, shape: .list),
    ]

    private func text(using random: inout SeededRandom) -> Value {
        random.oneIn(5) ? .null : .string(String(repeating: "x", count: random.pick([0, 3, 20, 128, 129])))
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>) func smallCommitsReadLikeAnyOthers(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let file = try MigratingFile()
        var model = Model.items(1, Self.types)
        var session = try file.fill(model, ["Item": Array(repeating: [.null, .null, .null], count: 400)])
        let reader = try Session(database: file.database)
        var rows = Dictionary(uniqueKeysWithValues: (0..<400).map { (RowKey($0), [[Value.null], [.null], []]) })
        var patchedCommits = 0

        func contents(of session: Session) -> [RowKey: [[Value]]] {
            let table = session.table(named: "Item")!
            return Dictionary(
                uniqueKeysWithValues: table.rows.map { row in (row, table.columns.map { $0.values(at: row) }) })
        }

        for step in 0..<240 {
            if step == 80 {
                model.version = SchemaVersion(2)
                model.entities[0].properties.append(
                    .init(name: "added", type: ColumnType(.int, isOptional: true), defaultValue: .constant(.int(7))))
                rows = rows.mapValues { $0 + [[.int(7)]] }
                session = try file.open(model)
            }
            let table = try #require(session.table(named: "Item"))
            var edited = rows
            try session.beginWrite()
            for _ in 0...random.int(below: 6) {
                let row = edited.keys.sorted().suffix(random.oneIn(6) ? .max : 20).randomElement(using: &random)!
                let number: Value = random.oneIn(4) ? .null : .int(Int64(truncatingIfNeeded: random.next()))
                switch random.int(below: 9) {
                case 0..<4:
                    let values = [number, text(using: &random), .null, number].prefix(table.columns.count)
                    edited[try table.insert(Array(values))] = values.enumerated().map { $0 == 2 ? [] : [$1] }
                case 4:
                    session.catalog.delete([RowID(table: table.id, key: row)])
                    edited[row] = nil
                case 5:
                    try table.columns[2].collection(at: row).append(.int(1))
                    edited[row]?[2].append(.int(1))
                case 6: session.store.openWrite.flush()
                default:
                    let position = random.pick([0, 1, table.columns.count - 1].filter { $0 != 2 })
                    let value = position == 1 ? text(using: &random) : number
                    try table.columns[position].set(value, at: row)
                    edited[row]?[position] = [value]
                }
            }
            if random.oneIn(8) {
                session.rollBack()
            } else {
                try session.commit()
                rows = edited
            }
            if table.chunks.patch != nil { patchedCommits += 1 }
            guard step % 8 == 0 else { continue }
            try reader.refresh()
            #expect(contents(of: session) == rows && contents(of: reader) == rows, "step \(step)")
        }
        #expect(Checker.faults(in: session).isEmpty)
        #expect(try #require(rows.keys.max()) > Chunk.slotCount && (120..<240).contains(patchedCommits))
    }

    @Test func rowsThatAreOnlyInThePatchAreFoundPastAGap() throws {
        let rows = Array(repeating: [Value.int(1), .null, .null], count: 2 * Chunk.slotCount)
        let session = try MigratingFile().fill(.items(1, Self.types), ["Item": rows])
        let table = try #require(session.table(named: "Item"))
        try session.write {
            session.catalog.deleteAllRows(of: [table])
            for _ in 0..<Chunk.slotCount { _ = try table.insert([.int(2), .null, .null]) }
            session.catalog.deleteAllRows(of: [table])
            _ = try table.insert([.int(3), .null, .null])
        }
        #expect(try table.chunks.patch != nil && session.values("number") == [.int(3)])
        try session.write { session.catalog.deleteAllRows(of: [table]) }
        #expect(try FileStatistics(of: session).dataSize(of: table) < 30)
    }

    @Test func aRemovedColumnLeavesNothingBehind() throws {
        let file = try MigratingFile()
        try file.fill(.items(1, Self.types), ["Item": [[.int(1), .string("secret"), .null]]])
        let session = try file.open(.items(2, ["number": ColumnType(.int, isOptional: true)]))
        #expect(try session.values("number") == [.int(1)])
        for keyspace in Keyspace.contents {
            try session.store.reader.forEachVerifiedEntry(in: keyspace) { _, value in
                #expect(!String(decoding: value, as: UTF8.self).contains("secret"))
            }
        }
    }

    @Test func addingAnObjectRewritesFewerPagesThanItHasColumns() throws {
        let properties = (0..<40).map { Entity.Property(name: "p\($0)", type: ColumnType(.int)) }
        let model = Model(version: SchemaVersion(1), entities: [Entity(name: "Item", properties: properties)])
        let rows = (0..<300).map { row in (0..<40).map { Value.int(Int64(row * $0) << 33) } }
        let file = try MigratingFile()
        let session = try file.fill(model, ["Item": rows])
        // While an old version is read, each page that a commit writes is a new one.
        let pin = session.frozenCopy()
        let before = file.database.fileSize
        for row in rows.prefix(50) { try session.write { _ = try session.table(named: "Item")?.insert(row) } }
        #expect((file.database.fileSize - before) / 50 < 12 * 4096 && pin.table(named: "Item")?.count == 300)
    }
}
