import ObjectDBCore
import TestSupport
import Testing

struct IndexTests {
    @Test func keysThatMostlyCountUpAreFoundAsADictionaryFindsThem() throws {
        let session = try MigratingFile().open(NotesFile.model)
        let table = session.notes
        var random = SeededRandom(seed: 1)
        var rows: [Int64: RowKey] = [:]
        try session.write {
            for step in 0..<1500 as Range<Int64> {
                let key = random.oneIn(20) ? -step : step + 100
                rows[key] = try table.insert([.int(key), .string("")])
                // Its key comes back in a later row, where a guess would not look.
                guard random.oneIn(20), let row = rows[step + 90] else { continue }
                session.catalog.delete([RowID(table: table.id, key: row)])
                rows[step + 90] = random.oneIn(2) ? nil : try table.insert([.int(step + 90), .string("")])
            }
        }
        for key in Array(-1500..<1700) + [101, 102, .min, 101, 102, .max] as [Int64] {
            #expect(table.row(withPrimaryKey: .int(key)) == rows[key])
        }
    }
}
