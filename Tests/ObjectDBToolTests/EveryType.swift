import Foundation

@testable import ObjectDBCore

/// A database with every type in every shape, and each way that a value can be stored.
enum EveryType {
    static let samples: [(type: ValueType, values: [Value])] = [
        (.bool, [.bool(true), .bool(false)]),
        (.int, [.int(.min), .int(.max), .int(0)]),
        (.float, [.float(0.1), .float(-.infinity), .float(.leastNonzeroMagnitude)]),
        (.double, [.double(-0.0), .double(.nan), .double(1e300)]),
        (.decimal, ["1.50", "-1E+6000", "NaN"].map { .decimal(DecimalValue($0)!) }),
        (.string, [.string(""), .string("a\0\"\\\n\u{1b}é😀"), .string(String(repeating: "long ", count: 60))]),
        (.data, [.data(Data()), .data(Data(0...255))]),
        (.date, [730_900_800.25, 1e-30, -1e18].map { .date(Date(timeIntervalSinceReferenceDate: $0)) }),
        (.objectId, [.objectId(ObjectIdValue(seconds: 1, suffix: .max))]),
        (.uuid, [.uuid(UUID(uuidString: "E621E1F8-C36C-495A-93FC-0C247A3E6E5F")!)]),
    ]
    static let shapes: [ColumnType.Shape] = [.single, .list, .set, .map]

    static var model: Model {
        var properties = [Entity.Property(name: "id", type: ColumnType(.int))]
        for type in samples.map(\.type) + [.any, .link] {
            properties += shapes.map { shape in
                let isOptional = type != .link || shape == .single || shape == .map
                let type = ColumnType(
                    type, isOptional: isOptional, shape: shape, target: type == .link ? "Sample" : nil)
                return Entity.Property(name: "\(type.value.rawValue)_\(shape)", type: type)
            }
        }
        var (json, unsigned) = (ColumnType(.string, isOptional: true), ColumnType(.decimal, isOptional: true))
        (json.format, unsigned.format) = (.json, .unsigned)
        properties += [
            Entity.Property(name: "json", type: json), Entity.Property(name: "unsigned", type: unsigned),
            Entity.Property(name: "parts", type: ColumnType(.link, shape: .list, target: "Part")),
        ]
        let owner = ColumnType(.link, isOptional: true, target: "Sample")
        let indexes = [
            Entity.Index(["id"], kind: .primaryKey), Entity.Index(["string_single"]), Entity.Index(["decimal_single"]),
            Entity.Index(["int_single", "date_single"], kind: .unique),
        ]
        return Model(
            version: SchemaVersion(1),
            entities: [
                Entity(name: "Sample", properties: properties, indexes: indexes),
                Entity(
                    name: "Part", isEmbedded: true, properties: [.init(name: "back", type: owner, onDelete: .cascade)]),
                many,
            ] + animals)
    }

    /// Each column takes another layout, in its chunks or in its index.
    private static var many: Entity {
        let texts = ["upper", "lower", "colour", "note"].map { Entity.Property(name: $0, type: ColumnType(.string)) }
        let numbers = [1, 8, 16, 32].flatMap {
            [Entity.Property(name: "i\($0)", type: ColumnType(.int)), .init(name: "d\($0)", type: ColumnType(.double))]
        }
        return Entity(
            name: "Many", properties: texts + numbers,
            indexes: ["upper", "lower", "colour", "i1"].map { Entity.Index([$0]) })
    }

    /// Subclasses two deep, with an index of words, an inverse, and a link that must lead to a subclass.
    private static var animals: [Entity] {
        func subclass(_ name: String, of superclass: String, _ property: Entity.Property) -> Entity {
            var entity = Entity(name: name, properties: [property], indexes: [Entity.Index([property.name])])
            entity.superclass = superclass
            return entity
        }
        var story = Entity.Property(name: "story", type: ColumnType(.string, isOptional: true))
        story.history = ColumnSchema.History(formerName: "tale", reader: "any")
        story.history?.hasOutdatedValues = true
        let mate = Entity.Property(
            name: "mate", type: ColumnType(.link, isOptional: true, target: "Animal"), inverse: "mate")
        return [
            Entity(name: "Animal", properties: [story, mate], indexes: [Entity.Index(["story"], kind: .text)]),
            subclass("Dog", of: "Animal", .init(name: "colour", type: ColumnType(.string))),
            subclass(
                "Puppy", of: "Dog",
                .init(name: "parent", type: ColumnType(.link, isOptional: true, target: "Dog"), onDelete: .deny)),
            subclass("Cat", of: "Animal", .init(name: "colour", type: ColumnType(.int))),
        ]
    }

    static func write(to path: String) throws {
        let session = try Session(database: Database.open(.file(path: path), creating: true))
        var model = model
        try session.open(model)
        try session.write {
            try fill(session.table(named: "Sample")!)
            try fillMany(session.table(named: "Many")!)
            try fillAnimals(session.table(named: "Animal")!)
        }
        try session.write { for table in session.tables { table.chunks.foldPatch() } }
        model.version = SchemaVersion(2, 1, 3)
        model.entities[0].properties.append(
            .init(name: "added", type: ColumnType(.int), defaultValue: .constant(.int(7))))
        try session.open(model)
    }

    /// Copies the file, and makes a small write to the copy, which leaves a patch and an entry in the journal.
    static func copy(_ source: String, to path: String, key: EncryptionKey?) throws {
        try Session(database: Database.open(.file(path: source), creating: false)).writeCopy(to: path, key: key)
        let session = try Session(database: Database.open(.file(path: path), creating: false, key: key))
        if key != nil { try session.write { try addWideIndex(in: session) } }
        try session.write {
            let table = session.table(named: "Sample")!
            let edits: [String: Value] = ["added": .int(-8), "bool_single": .null, "json": .string("[]")]
            for (name, value) in edits { try table.column(storedAs: name)?.set(value, at: 1) }
            try table.column(storedAs: "data_single")?.set(.data(Data(0...200)), at: 4)
            try table.column(storedAs: "link_single")?.set(.link(RowID(table: table.id, key: 1)), at: 4)
            let list = table.column(storedAs: "double_list")!.collection(at: 0)
            try list.insert(.double(1), at: 0)
            list.move(from: 0, to: 3)
            try list.replace(at: 3, with: .double(2))
            list.remove(3..<4)
            var row = table.rootClass.blankRow
            row[0] = .int(6)
            session.catalog.delete([RowID(table: table.id, key: try table.insert(row))])
        }
    }

    /// Its keys are so long that its blocks need a directory of two levels.
    private static func addWideIndex(in session: Session) throws {
        try session.catalog.changeSchema { schema in
            let place = schema.tables.firstIndex { $0.name == "Many" }!
            let columns = ["upper", "lower", "note"].map { schema.tables[place][column: $0]!.id }
            let index = IndexSchema(id: schema.makeID(), columns: columns, kind: .plain)
            schema.tables[place].indexes.append(index)
        }
    }

    private static func fillMany(_ table: Table) throws {
        for number in 0..<200 {
            // The last few lie far apart in a later chunk, which is then packed.
            if number > 195 { table.skipRowKeys(to: RowKey(1000 + (number - 195) * 20)) }
            let uuid = String(format: "%02X21E1F8-C36C-495A-93FC-0C247A3E6E5F", number * 37 % 256)
            let texts = [
                uuid, uuid.lowercased(), ["red", "a pale shade of green"][number % 2],
                String(repeating: "n", count: 125),
            ]
            let spreads: [Int] = [number % 2, number, number * 300, number * 10_000_000]
            let numbers = spreads.flatMap { (spread: Int) -> [Value] in
                [.int(Int64(spread - 5)), .double(Double(spread + 1) / 100)]
            }
            _ = try table.insert(texts.map(Value.string) + numbers)
        }
    }

    private static func fillAnimals(_ table: Table) throws {
        func set(_ name: String, _ value: Value, at row: RowKey) throws {
            try table.column(storedAs: name)!.set(value, at: row)
        }
        func link(_ row: RowKey) -> Value { .link(RowID(table: table.id, key: row)) }
        for kind in table.classes { _ = try table.insert(kind.blankRow) }
        for (row, story) in ["Straße, café, CAFE", "東京の犬", "Cafe ﬁn", "gone"].enumerated() {
            try set("story", .string(story), at: RowKey(row))
        }
        try set("story", .null, at: 3)
        try set("mate", link(3), at: 0)
        try set("mate", link(0), at: 3)
        try set("Dog.colour", .string("brown"), at: 2)
        try set("Puppy.parent", link(1), at: 2)
        try set("Cat.colour", .int(7), at: 3)
    }

    private static func fill(_ table: Table) throws {
        func insert(into table: Table, _ first: Value = .null) throws -> RowID {
            RowID(table: table.id, key: try table.insert([first] + table.columns.dropFirst().map { _ in .null }))
        }
        func column(_ name: String) -> Column { table.column(storedAs: name)! }
        let catalog = table.catalog
        let all = try (0..<6).map { try insert(into: table, .int($0)) }
        catalog.delete([all[3], all[5]])
        let links = [all[4], all[0], all[4]].map(Value.link)
        for (type, values) in samples + [(.link, links), (.any, samples.flatMap(\.values) + links)] {
            let columns = shapes.map { column("\(type.rawValue)_\($0)") }
            for (index, value) in values.enumerated() {
                if index < 3 { try columns[0].set(value, at: RowKey(index)) }
                try columns[1].collection(at: 0).append(value)
                try columns[2].collection(at: 1).insert(member: value)
                try columns[3].collection(at: 2).setValue(value, forKey: "$key.\(index)")
            }
        }
        for number in 0..<500 { try column("int_list").collection(at: 4).append(.int(Int64(number * 7 % 100))) }
        try column("json").set(.string(#"{"a":[1]}"#), at: 0)
        try column("unsigned").set(.decimal(DecimalValue("18446744073709551615")!), at: 0)
        try column("parts").collection(at: 1).append(.link(insert(into: catalog.table(named: "Part")!, links[0])))
        let nested = [TableSchema.nestedList, .nestedDictionary].map { catalog.table($0.id)! }
        let (list, dictionary) = (try insert(into: nested[0]), try insert(into: nested[1]))
        try nested[1].columns[0].collection(at: dictionary.key).setValue(links[1], forKey: "first")
        try nested[0].columns[0].collection(at: list.key).append(.link(dictionary))
        try column("any_single").set(.link(list), at: 4)
    }
}
