/// A file's schema, matched with a program's model and arranged for finding things. Sessions share it.
package final class SchemaLayout: Sendable {
    struct Entry {
        let schema: TableSchema
        let entity: Entity?

        /// The name that the program uses.
        var name: String { entity?.modelName ?? schema.name }
    }

    /// A column, by the position of its table among the entries and its own in that table.
    typealias ColumnPlace = (table: Int, column: Int)

    let schema: StoredSchema
    /// The commit that made the schema. A file has no stamp until it has a schema.
    let stamp: UInt64?
    /// What the program expects. It supplies the names, and keeps a session off versions that it could misread.
    let model: Model?
    /// The two built-in tables, and then those of the schema.
    let entries: [Entry]
    /// Whether the file has all the model's indexes, unique constraints and delete rules.
    let hasModelsRules: Bool

    private let positionsByID: [SchemaID: Int]
    private let positionsByName: [String: Int]
    private let positionsByStoredName: [String: Int]
    /// The table of each subclass, by stored names.
    private let roots: [String: String]
    /// By the stored name of their target's table. Those of type `any` are under nil.
    private let linkColumns: [String?: [ColumnPlace]]

    @_optimize(size)
    init(_ schema: StoredSchema, stamp: UInt64?, model: Model?) {
        self.schema = schema
        self.stamp = stamp
        self.model = model
        let entities = Dictionary((model?.entities ?? []).map { ($0.name, $0) }) { first, _ in first }
        let builtIn = [TableSchema.nestedList, .nestedDictionary].map { Entry(schema: $0, entity: nil) }
        let classes = schema.tables.map { Entry(schema: $0, entity: entities[$0.name]) }
        entries = builtIn + classes
        hasModelsRules = classes.allSatisfy { $0.entity.map($0.schema.hasRules) ?? true }
        positionsByID = Dictionary(zip(entries.map(\.schema.id), 0...)) { first, _ in first }
        positionsByName = Dictionary(zip(classes.map(\.name), builtIn.count...)) { first, _ in first }
        positionsByStoredName = Dictionary(zip(classes.map(\.schema.name), builtIn.count...)) { first, _ in first }
        let roots = Dictionary(schema.tables.flatMap { table in table.parentage.map { ($0.name, table.name) } }) { $1 }
        self.roots = roots
        var linkColumns: [String?: [ColumnPlace]] = [:]
        for (table, entry) in entries.enumerated() {
            for (position, column) in entry.schema.columns.enumerated() where column.type.canHoldLinks {
                linkColumns[column.type.target.map { roots[$0] ?? $0 }, default: []].append((table, position))
            }
        }
        self.linkColumns = linkColumns
    }

    /// This layout's schema, for another model.
    func matched(with model: Model?) -> SchemaLayout { SchemaLayout(schema, stamp: stamp, model: model) }

    func position(of id: SchemaID) -> Int? { positionsByID[id] }

    func position(named name: String) -> Int? { positionsByName[name] }

    func position(storedAs name: String) -> Int? { positionsByStoredName[name] }

    /// The position of the table that holds a class, be that its root or a subclass.
    func position(holding className: String) -> Int? { position(storedAs: roots[className] ?? className) }

    /// The id of the table that holds a class.
    func id(ofTable name: String) -> SchemaID? { position(holding: name).map { entries[$0].schema.id } }

    /// The columns that can link to the table at `position`.
    func columns(linkingTo position: Int) -> [ColumnPlace] {
        let table = entries[position].schema
        let typed = table.isNestedCollection ? nil : linkColumns[table.name]
        let untyped = !table.isEmbedded || table.isNestedCollection ? linkColumns[nil] : nil
        return (typed ?? []) + (untyped ?? [])
    }

    /// The layout of a later version of the file, for the same model.
    ///
    /// Someone else may add classes and indexes under a running program. Anything more would make it misread, and throws.
    func successor(_ stored: SchemaLayout) throws(DatabaseError) -> SchemaLayout {
        guard let model else { return stored }
        let changed = stored.schema
        let keepsTables = model.entities.allSatisfy { entity in
            id(ofTable: entity.name).map { $0 == stored.id(ofTable: entity.name) } ?? true
                && entity.subclasses.allSatisfy { ids(ofSubclass: $0.name) == stored.ids(ofSubclass: $0.name) }
        }
        let isMigrated = changed.version != model.version
        guard isMigrated || !keepsTables || !changed.differences(from: model).isEmpty else {
            return stored.matched(with: model)
        }
        let change =
            isMigrated
            ? "migrated to schema version \(changed.version ?? model.version)" : "reset or migrated for another model"
        throw DatabaseError(
            .schemaMismatch,
            "The file was \(change) while this program had it open at version \(model.version). "
                + "Close it, and open it with the new model.")
    }

    /// The ids that a subclass's objects are stored under.
    private func ids(ofSubclass name: String) -> [SchemaID] {
        guard let table = position(holding: name).map({ entries[$0].schema }) else { return [] }
        return (table.subclasses ?? []).filter { $0.name == name }.map(\.id)
            + table.columns.filter { $0.owner == name }.map(\.id)
    }
}
