import ObjectDBCore
import TestSupport
import Testing

/// Takes a file through releases whose classes and properties are arranged at random. An object must keep each property
/// that its class has before and after, whichever class declares it.
struct RandomHierarchyTests {
    /// For each object's id, what it has under each name.
    private typealias Objects = [Value: [String: [Value]]]

    private static let properties: [Entity.Property] = [
        .init(name: "count", type: ColumnType(.int), defaultValue: .constant(.int(-1))),
        .init(name: "text", type: ColumnType(.string, isOptional: true), defaultValue: .constant(.string("new"))),
        .init(name: "list", type: ColumnType(.int, shape: .list)),
        .init(name: "tag", type: ColumnType(.link, isOptional: true, target: "Tag")),
        .init(name: "pals", type: ColumnType(.link, shape: .list)),
    ]

    @Test(arguments: 0..<100 as Range<UInt64>) func objectsKeepWhatTheirClassesKeep(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let file = try MigratingFile()
        var names = ["A", "B", "C", "D", "E"]
        var before: Objects = [:]
        var stored = StoredSchema()
        for version in 0..<4 as Range<UInt64> {
            let former = names
            let renamed = names.indices.filter {
                stored.table(holding: former[$0])?.name == former[0] && random.oneIn(6)
            }
            for place in renamed { names[place] += "x" }
            let model = Self.model(version, of: names, formerly: former, after: stored, using: &random)
            let readsFirst = random.oneIn(2)
            let session: Session
            do {
                session = try file.open(model) { migrator in
                    if readsFirst { try migrator.enumerate("Tag") { _, _, _ in } }
                    for place in renamed { try migrator.renameClass(from: former[place], to: names[place]) }
                }
            } catch let error as DatabaseError where error.message.contains("Call renameType first") {
                return
            }
            for (id, values) in Self.objects(in: session) {
                for (name, value) in values {
                    let initial: [Value] = ["count": [.int(-1)], "text": [.string("new")], "tag": [.null]][name] ?? []
                    #expect(value == before[id]?[name] ?? initial, "'\(name)' of \(id) in version \(version)")
                }
            }
            #expect(Set(Self.objects(in: session).keys) == Set(before.keys))
            #expect(Checker.faults(in: session) == [])
            try session.write { try Self.addObjects(to: session, model: model, using: &random) }
            (before, stored) = (Self.objects(in: session), session.schema)
        }
    }

    /// Leaves some classes out. One that has never been a subclass may have a table of its own.
    private static func model(
        _ version: UInt64, of names: [String], formerly former: [String], after stored: StoredSchema,
        using random: inout SeededRandom
    ) -> Model {
        var properties = properties
        if random.oneIn(3) {
            properties[0] = .init(name: "count", type: ColumnType(.double), defaultValue: .constant(.double(-1)))
        }
        properties[4].type.target = names[0]
        var classes: [Entity] = []
        var inheritances: [(name: String, properties: [String])] = []
        for place in [0] + names.indices.dropFirst().shuffled(using: &random) {
            let name = names[place]
            guard place == 0 || name != former[place] || !random.oneIn(5) else { continue }
            let home = stored.table(holding: former[place])?.name
            // A table cannot join a root in the migration that renames it.
            let mustStayApart = home != nil && names[0] != former[0]
            let isApart = place == 0 || home != former[0] && (mustStayApart || random.oneIn(3))
            let parent = isApart ? nil : random.pick(inheritances)
            let own = properties.filter { parent?.properties.contains($0.name) != true && random.oneIn(2) }
            var entity = Entity(
                name: name, properties: (isApart ? [.init(name: "id", type: ColumnType(.int))] : []) + own)
            entity.superclass = parent?.name
            entity.indexes = isApart ? [Entity.Index(["id"], kind: .primaryKey)] : []
            if own.contains(where: { $0.name == "text" }) { entity.indexes.append(Entity.Index(["text"], kind: .text)) }
            classes.append(entity)
            if place == 0 || !isApart { inheritances.append((name, (parent?.properties ?? []) + own.map(\.name))) }
        }
        return Model(
            version: SchemaVersion(version),
            entities: classes + [Entity("Tag", ["id": ColumnType(.int)], isEmbedded: true)])
    }

    private static func addObjects(to session: Session, model: Model, using random: inout SeededRandom) throws {
        let tags = try #require(session.table(named: "Tag"))
        let roots = try #require(session.table(named: model.entities[0].name))
        for kind in session.catalog.storedClasses where kind.table !== tags && model.entity(holding: kind.name) != nil {
            let id = Value.int(Int64(random.int(below: 1 << 40)))
            let row = try kind.table.insert(zip(kind.table.columns, kind.blankRow).map { $0.name == "id" ? id : $1 })
            for column in kind.columns {
                switch column.propertyName {
                case "count": try column.set(id.converted(to: column.type.value) ?? id, at: row)
                case "text": try column.set(random.oneIn(4) ? .null : .string("of \(id)"), at: row)
                case "list": try column.collection(at: row).append(id)
                case "tag": try column.set(column.link(to: tags.insert([id])), at: row)
                case "pals": try column.collection(at: row).append(column.link(to: random.pick(Array(roots.rows))))
                default: break
                }
            }
        }
    }

    /// A link is given as its target's id.
    private static func objects(in session: Session) -> Objects {
        func id(of row: RowID) -> Value {
            session.table(row.table)?.column(storedAs: "id")?.value(at: row.key) ?? .null
        }
        var objects: Objects = [:]
        for table in session.classes where !table.isEmbedded {
            for row in table.rows {
                let kind = table.storedClass(at: row)
                var values: [String: [Value]] = [:]
                for name in properties.map(\.name) {
                    values[name] = kind.column(storedAs: name)?.values(at: row).map { $0.target.map(id) ?? $0 }
                }
                objects[id(of: RowID(table: table.id, key: row))] = values
            }
        }
        return objects
    }
}
