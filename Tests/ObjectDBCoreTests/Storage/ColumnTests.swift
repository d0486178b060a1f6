import ObjectDBCore
import Testing

struct ColumnTests {
    @Test func theQuickPathsDeclineADeletedRowEvenWhereAFillValueStandsForIt() throws {
        let file = try MigratingFile()
        var model = Model.items(1, ["stored": ColumnType(.int)])
        try file.fill(model, ["Item": [[.int(1)]]])
        model.version = SchemaVersion(2)
        model.entities[0].properties.append(
            .init(name: "added", type: ColumnType(.int), defaultValue: .constant(.int(7))))
        let session = try file.open(model)
        let columns = try ["stored", "added"].map { try session.column($0) }
        let epoch = session.rollbackCount
        #expect(columns.map { $0.word(at: 0, ifLiveSince: epoch) } == [1, 7])
        try session.write { session.catalog.deleteAllRows(of: [columns[0].table]) }
        #expect(columns.map { $0.word(at: 0, ifLiveSince: epoch) } == [nil, nil])
        try session.write { #expect(!columns.contains { $0.set(word: 2, at: 0, ifLiveSince: epoch) }) }
    }
}
