import TestSupport
import Testing

@testable import ObjectDBCore

struct WriteBufferTests {
    @Test(arguments: [true, false]) func indexEntriesThatOutwaitAFlushEndWithTheirWrite(commits: Bool) throws {
        let model = Model.items(1, ["key": ColumnType(.int)], indexes: [Entity.Index(["key"], kind: .primaryKey)])
        let session = try MigratingFile().open(model)
        let table = try #require(session.table(named: "Item"))
        var random = SeededRandom(seed: 1)
        let keys = (0..<2000).map { Value.int($0 * $0 - 1000) }.shuffled(using: &random)
        try session.beginWrite()
        for (row, key) in keys.enumerated() {
            if row % 300 == 299 { session.store.openWrite.buffer.size = 1 << 30 }
            _ = try table.insert([key])
        }
        #expect(table.indexes[0].tree.deferrableSize > 0 && !session.store.openWrite.buffer.isOverBudget)
        #expect(throws: DatabaseError.self) { try table.insert([keys[0]]) }
        if commits { try session.commit() } else { session.rollBack() }
        try session.write { _ = try table.insert([.int(.min)]) }
        #expect(keys.compactMap(table.row(withPrimaryKey:)) == (commits ? Array(0..<2000) : []))
        #expect(Checker.faults(in: session).isEmpty)
    }
}
