import ObjectDBCore

/// Writes a store's objects into a session in the order of their keys, and then their links.
struct StoreCopier {
    /// How to make an object of one entity from a row of its table.
    private struct Recipe {
        struct Step {
            let property: PropertyName
            let attribute: StoreAttribute
            let cells: Range<Int>
            let convert: StoreTranslation.Converter
            let position: Int
        }

        var values: [Value]
        var generators: [(position: Int, make: () -> Value)] = []
        var steps: [Step] = []
    }

    private let translation: StoreTranslation
    private let session: Session
    private let reader: FieldReader
    private var counter: ProgressCounter
    /// By the names of the store's tables.
    private var ranks: [String: KeyRanks] = [:]

    private var layout: StoreLayout { translation.layout }
    private var store: CoreDataStore { layout.store }

    init(of translation: StoreTranslation, into session: Session, progress: ProgressHandler?) throws(DatabaseError) {
        let layout = translation.layout
        let counts =
            layout.model.roots.map { "SELECT count(*) FROM \($0.name.storeName.quoted)" }
            + layout.links.values.map(\.countQuery)
        var total: Int64 = 0
        for query in counts where progress != nil {
            total += try layout.store.database.rows(of: query)[0][0].integer ?? 0
        }
        (self.translation, self.session, reader) = (translation, session, FieldReader(forStoreAt: layout.store.path))
        counter = ProgressCounter(total: Int(total), report: progress)
    }

    mutating func run() throws(DatabaseError) {
        for root in layout.model.roots { try copyObjects(ofHierarchy: root.name) }
        try LinkCopier(translation: translation, session: session, ranks: ranks).run { () throws(DatabaseError) in
            try advance()
        }
    }

    private mutating func copyObjects(ofHierarchy root: String) throws(DatabaseError) {
        let (name, family) = (root.storeName, layout.model.family(of: root))
        var selected = ["Z_PK", "Z_ENT"]
        var cells: [PropertyName: Range<Int>] = [:]
        for property in family.flatMap({ entity in entity.attributes.map { PropertyName(entity.name, $0.name) } }) {
            let columns = layout.columns[property] ?? []
            cells[property] = selected.count..<selected.count + columns.count
            selected += columns.map { $0?.quoted ?? "NULL" }
        }
        var recipes: [Int64: Recipe] = [:]
        for entity in family { recipes[layout.numbers[entity.name]] = recipe(for: entity.name, cells: cells) }
        let table = session.table(storedAs: root)
        var keys = KeyRanks()
        let query = "SELECT \(selected.joined(separator: ", ")) FROM \(name.quoted) NOT INDEXED ORDER BY Z_PK"
        try store.database.forEachRow(of: query) { row throws(DatabaseError) in
            guard let key = row[0].integer, keys.append(UInt64(bitPattern: key)) else {
                throw store.damage("a row of \(name) has no key of its own")
            }
            guard let table, let recipe = row[1].integer.flatMap({ recipes[$0] }) else {
                throw store.damage("the row \(key) of \(name) is of no entity that the table holds")
            }
            _ = try table.insert(values(by: recipe, from: row, key: key))
            try advance()
        }
        ranks[name] = keys
    }

    /// Nil for an entity that the file has no class for.
    private func recipe(for entity: String, cells: [PropertyName: Range<Int>]) -> Recipe? {
        guard let storedClass = session.catalog.storedClass(storedAs: entity) else { return nil }
        let columns = storedClass.table.columns
        var recipe = Recipe(values: storedClass.blankRow)
        for owner in layout.model.lineage(of: entity) {
            for attribute in owner.attributes {
                let property = PropertyName(owner.name, attribute.name)
                guard let column = translation.names[property].flatMap(storedClass.column(storedAs:)),
                    let position = columns.firstIndex(where: { $0 === column }), let cells = cells[property],
                    let convert = translation.converters[property]
                else { preconditionFailure("\(property) has not been translated.") }
                recipe.steps.append(
                    Recipe.Step(
                        property: property, attribute: attribute, cells: cells, convert: convert, position: position))
            }
        }
        let read = Set(recipe.steps.map(\.position))
        let declared = translation.model?.entity(holding: entity)
        for (position, column) in columns.enumerated() where storedClass.has(column) && !read.contains(position) {
            switch declared?[property: column.schema.name]?.defaultValue {
            case .constant(let value)? where !value.isNull: recipe.values[position] = value
            case .generated(let make)?: recipe.generators.append((position, make))
            default: break
            }
        }
        return recipe
    }

    private func values(by recipe: Recipe, from row: [SQLValue], key: Int64) throws(DatabaseError) -> [Value] {
        var values = recipe.values
        for (position, make) in recipe.generators { values[position] = make() }
        for step in recipe.steps {
            var cells = row[step.cells]
            do {
                values[step.position] = try step.convert(reader.field(of: step.attribute, from: &cells))
            } catch {
                throw error as? DatabaseError
                    ?? store.mismatch("\(step.property) cannot be read in the row with Z_PK \(key): \(error)")
            }
        }
        return values
    }

    private mutating func advance() throws(DatabaseError) {
        // A full disk shows here, and need not wait for the rest of the store.
        if let error = session.writeError { throw error }
        try session.commitPartOfDraft()
        counter.advance()
    }
}
