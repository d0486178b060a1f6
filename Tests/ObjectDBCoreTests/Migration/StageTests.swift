import Testing

@testable import ObjectDBCore

struct StageTests {
    private struct Interruption: Error {}

    private let text = ColumnType(.string)

    @Test func codeRunsOnBothSidesOfTheChangeAndConstraintsComeLast() throws {
        let file = try MigratingFile()
        try file.fill(.items(0, ["a": text]), ["Item": [[.string("x")], [.string("x")]]])
        let model = Model.items(1, ["b": text], indexes: [Entity.Index(["b"], kind: .primaryKey)])
        var stage = MigrationStage(
            model: model, willMigrate: { _ = try $0.table(named: "Item")?.insert([.string("y")]) },
            migrate: { try $0.renameProperty(of: "Item", from: "a", to: "b") })
        #expect(
            file.failure(opening: model, plan: MigrationPlan(stages: [stage])).contains("'Item.b' is the primary key"))

        stage.didMigrate = { _ in throw Interruption() }
        #expect(throws: Interruption.self) { try file.open(model, plan: MigrationPlan(stages: [stage])) }
        #expect(try file.open(.items(0, ["a": text])).values("a").count == 2)

        stage.didMigrate = { try $0.column("b").set(.string("z"), at: 1) }
        let session = try file.open(model, plan: MigrationPlan(stages: [stage]))
        #expect(try session.values("b") == [.string("x"), .string("z"), .string("y")])
        #expect(session.table(named: "Item")?.row(withPrimaryKey: .string("z")) == 1)
    }

    /// Long strings go straight to LMDB, and an index scan merges its pending entries, so both overwrite keys at once.
    @Test func theOldSessionKeepsWhatALaterStageOverwrites() throws {
        let file = try MigratingFile()
        let models = (0...2).map { Model.items($0, ["a": text], indexes: [Entity.Index(["a"])]) }
        let long = String(repeating: "x", count: 200)
        try file.fill(models[0], ["Item": (0..<1100).map { [.string("\($0)")] }])
        let first = MigrationStage(
            model: models[1],
            migrate: { migrator in
                try migrator.set("a", from: "a") { .string("\($0)\(long)") }
                let table = try #require(migrator.new.table(named: "Item"))
                migrator.new.catalog.delete((496..<992).map { RowID(table: table.id, key: $0) })
            })
        var escaped: Session?
        let session = try file.open(models[2], plan: MigrationPlan(stages: [first])) { migrator in
            let before = try migrator.old.values("a")
            let indexed = Self.indexedRows(in: migrator.old)
            #expect(before.count == 604 && before[0] == .string("\"0\"\(long)"))
            try migrator.set("a", from: "a") { .string("\(long)\($0.variableSize)") }
            _ = try migrator.deleteData(of: "Item")
            _ = try migrator.new.table(named: "Item")?.insert([.string("new")])
            try migrator.new.catalog.changeSchema { _ in }
            #expect(try migrator.old.values("a") == before)
            #expect(Self.indexedRows(in: migrator.old) == indexed)
            #expect(Self.indexedRows(in: migrator.old, reversed: true) == indexed.reversed())
            escaped = migrator.old
        }
        #expect(try session.values("a") == [.string("new")])
        #expect(try escaped?.values("a") == [])
    }

    @Test func aSessionOnAnOldModelFollowsOnlyHarmlessChanges() throws {
        let file = try MigratingFile()
        let running = try file.fill(.items(0, ["a": text]), ["Item": [[.string("x")]]])
        var wider = Model.items(0, ["a": text], indexes: [Entity.Index(["a"])])
        wider.entities.append(Entity("Other", ["b": text]))
        let other = try file.open(wider)
        _ = try running.write { try running.table(named: "Item")?.insert([.string("y")]) }
        try other.refresh()
        #expect(Self.indexedRows(in: other) == [0, 1])

        try file.open(.items(0, ["a": ColumnType(.int)]), plan: MigrationPlan(erasesInstead: true))
        #expect(#expect(throws: DatabaseError.self) { try running.beginWrite() }?.message.contains("reset") == true)
        #expect(throws: DatabaseError.self) { try running.refresh() }
        #expect(try running.values("a") == [.string("x"), .string("y")])
    }

    private static func indexedRows(in session: Session, reversed: Bool = false) -> [RowKey] {
        var rows: [RowKey] = []
        session.table(named: "Item")?.indexes[0].tree.scan(
            from: Bytes(start: nil, count: 0), to: nil, reversed: reversed
        ) {
            rows.append($0.row)
            return true
        }
        return rows
    }
}
