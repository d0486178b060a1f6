import TestSupport
import Testing

@testable import ObjectDBCore

struct CollectionCacheTests {
    @Test func aListReadsTheSameOnceTheCacheHasOverflowed() throws {
        let model = Model.items(1, ["list": ColumnType(.any, isOptional: true, shape: .list)])
        let session = try MigratingFile().fill(model, ["Item": [[.null]]])
        let column = try session.column("list")
        let list = column.collection(at: 0)
        var random = SeededRandom(seed: 1)
        let link = Value.link(RowID(table: column.table.id, key: 0))
        var values: [Value] = (0..<4000).map { index in
            random.pick([.null, .int(Int64(-index)), .double(0.5), link, .string(String(repeating: "x", count: 200))])
        }
        try session.write { for value in values { try list.append(value) } }
        column.collections.makeRoom()
        let scattered = (0..<300).map { _ in random.int(below: values.count) }
        #expect(scattered.map { list[$0] } == scattered.map { values[$0] })
        try session.write {
            try list.insert(.bool(true), at: 7)
            values.insert(.bool(true), at: 7)
            #expect(values.indices.map { list[$0] } == values)
        }
    }
}
