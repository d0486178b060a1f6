import ObjectDBCore
import TestSupport
import Testing

/// A random run of releases of one class, with the rows that each should have, worked out in plain arrays.
private struct History {
    typealias Code = (Migrator) throws -> Void

    private(set) var stages: [MigrationStage] = []
    private(set) var expected: [[String: [Value]]] = []
    private var random: SeededRandom
    private var properties: [Entity.Property] = []
    private var columns: [String: [Value]] = [:]
    private var className = "Item"

    init(seed: UInt64, releases: Int) {
        random = SeededRandom(seed: seed)
        let count = random.oneIn(8) ? 600 : 5
        for name in ["key", "a", "b"] {
            properties.append(Entity.Property(name: name, type: ColumnType(.int, isOptional: name == "b")))
            columns[name] = (0..<count).map { name == "b" && $0 % 3 == 0 ? .null : .int(Int64($0)) }
        }
        for version in 0..<releases {
            let code = version == 0 ? nil : change()
            let indexes = properties.filter { _ in random.oneIn(3) }.map { Entity.Index([$0.name]) }
            let entity = Entity(name: className, properties: properties, indexes: indexes)
            stages.append(
                MigrationStage(model: Model(version: SchemaVersion(UInt64(version)), entities: [entity]), migrate: code)
            )
            expected.append(columns)
        }
    }

    /// There are few names, so that a removed one often comes back.
    private mutating func change() -> Code? {
        let name = random.pick(["a", "b", "c", "d"])
        let free = ["a", "b", "c", "d"].first { columns[$0] == nil }
        let className = className
        guard let place = properties.firstIndex(where: { $0.name == name }), let values = columns[name] else {
            let fill = Value.int(Int64(random.int(below: 100)))
            properties.append(Entity.Property(name: name, type: ColumnType(.int), defaultValue: .constant(fill)))
            columns[name] = columns["key"]?.map { _ in fill }
            return nil
        }
        let type = properties[place].type
        switch random.int(below: 7) {
        case 0:
            properties.remove(at: place)
            columns[name] = nil
        case 1:
            guard let free else { return nil }
            properties[place].name = free
            properties[place].modelName = free
            columns[free] = columns.removeValue(forKey: name)
            return { try $0.renameProperty(of: className, from: name, to: free) }
        case 2:
            properties[place].type.isOptional.toggle()
            properties[place].defaultValue = .constant(Self.value(7, as: type.value))
            if type.isOptional { columns[name] = values.map { $0.isNull ? Self.value(7, as: type.value) : $0 } }
        case 3:
            let other: ValueType = type.value == .int ? .string : .int
            properties[place] = Entity.Property(name: name, type: ColumnType(other, isOptional: type.isOptional))
            columns[name] = values.map { $0.isNull ? $0 : Self.value(Self.number(in: $0), as: other) }
        case 4:
            let renamed = className == "Item" ? "Thing" : "Item"
            self.className = renamed
            return { try $0.renameClass(from: className, to: renamed) }
        case 5:
            columns = columns.mapValues { Array($0.dropFirst()) }
            return { migrator in
                let table = try migrator.storedClass(toCreate: className).table
                migrator.new.catalog.delete(table.rows.prefix(1).map { RowID(table: table.id, key: $0) })
            }
        default:
            let edit = { (old: Value) in Self.value(Self.number(in: old) * 3 + 1, as: type.value) }
            columns[name] = values.map(edit)
            // The second pass must still read the values from before the first.
            return { for _ in 0..<2 { try $0.set(name, from: name, of: className, edit) } }
        }
        return nil
    }

    private static func value(_ number: Int64, as type: ValueType) -> Value {
        type == .int ? .int(number) : .string("\(number)")
    }

    private static func number(in value: Value) -> Int64 {
        if case .string(let text) = value { Int64(text) ?? 0 } else { value.word ?? 0 }
    }
}

struct SchemaHistoryTests {
    @Test(arguments: 0..<25 as Range<UInt64>)
    func aJumpEqualsUpgradingOneVersionAtATime(seed: UInt64) throws {
        let history = History(seed: seed, releases: 10)
        let stepping = try start(history, at: 0)
        for (stage, expected) in zip(history.stages, history.expected) {
            #expect(try contents(of: stepping.open(stage.model, stage.migrate)) == expected)
        }
        for version in [0, 1 + Int(seed % 8)] {
            let jumped = try start(history, at: version).open(
                history.stages[9].model, plan: MigrationPlan(stages: history.stages))
            #expect(try contents(of: jumped) == history.expected[9])
        }
    }

    private func start(_ history: History, at version: Int) throws -> MigratingFile {
        let file = try MigratingFile()
        let model = history.stages[version].model
        let columns = model.entities[0].properties.compactMap { history.expected[version][$0.name] }
        let session = try file.open(model)
        try session.write {
            for row in columns[0].indices { _ = try session.tables.last?.insert(columns.map { $0[row] }) }
        }
        return file
    }

    private func contents(of session: Session) throws -> [String: [Value]] {
        #expect(session.schema.tables.count == 1)
        let table = try #require(session.tables.last)
        for index in table.indexes {
            #expect(index.tree.count(from: Bytes(start: nil, count: 0), to: nil) == table.count)
        }
        return try Dictionary(
            uniqueKeysWithValues: table.columns.map { ($0.name, try session.values($0.name, of: table.name)) })
    }
}
