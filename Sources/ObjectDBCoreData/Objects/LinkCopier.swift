import ObjectDBCore

/// Writes a store's links, once all its objects are there.
struct LinkCopier {
    let translation: StoreTranslation
    let session: Session
    /// By the names of the store's tables.
    let ranks: [String: KeyRanks]

    private var layout: StoreLayout { translation.layout }

    func run(afterEach advance: () throws(DatabaseError) -> Void) throws(DatabaseError) {
        var copied: [(column: Column, inverse: Column?)] = []
        for entity in layout.model.entities {
            for relationship in entity.relationships {
                let property = PropertyName(entity.name, relationship.name)
                try copy(relationship, named: property, afterEach: advance)
                let inverse = layout.model.inverse(of: relationship).flatMap { column(for: PropertyName($0, $1.name)) }
                if let column = column(for: property) { copied.append((column, inverse)) }
            }
        }
        for (column, storedInverse) in copied {
            guard let inverse = column.inverse else { continue }
            // To pair two relationships that the store has kept apart would add links to both.
            if inverse !== storedInverse, copied.contains(where: { $0.column === inverse }),
                column.table.rows.contains(where: { !column.unreturnedLinks(at: $0).isEmpty })
            {
                throw layout.store.mismatch(
                    "the model makes '\(column.qualifiedName)' and '\(inverse.qualifiedName)' each other's inverse, but "
                        + "they are not that in the store, and do not agree. `objectdb import` keeps them apart")
            }
            do {
                try Relation(column, inverse: inverse).fillInverse()
            } catch  where error.kind == .migration {
                throw layout.store.mismatch(String(error.message.dropLast()))
            }
        }
        for property in translation.requiredLinks {
            guard let owner = session.catalog.storedClass(storedAs: property.entity),
                let column = owner.column(storedAs: property.name),
                owner.table.rows.contains(where: { owner.includes($0) && column.value(at: $0).isNull })
            else { continue }
            throw layout.store.mismatch("\(property) is nil in some objects, so it must be optional")
        }
    }

    private func copy(
        _ relationship: StoreRelationship, named property: PropertyName,
        afterEach advance: () throws(DatabaseError) -> Void
    )
        throws(DatabaseError)
    {
        guard let source = layout.links[property] else { return }
        let column = column(for: property)
        let (owners, targets) = (rowFinder(for: property.entity), rowFinder(for: relationship.destination))
        var staleCount = 0
        try layout.store.database.forEachRow(of: source.query) { keys throws(DatabaseError) in
            if let column, let owner = owners(keys[0]), let target = targets(keys[1]) {
                try column.addLink(to: target, at: owner)
            } else if relationship.inverse == nil, keys.allSatisfy({ $0.integer != nil }) {
                // Without an inverse, Core Data cannot find the links to an object that it deletes.
                staleCount += 1
            } else {
                let texts = keys.map { $0.integer.map(String.init) ?? "no key" }
                throw layout.store.damage(
                    "\(property) links objects that are not both there, in the row of \(source.table) with "
                        + "\(source.owner) = \(texts[0]) and \(source.target) = \(texts[1])")
            }
            try advance()
        }
        if staleCount > 0 {
            Log.write(
                .warn,
                "In '\(layout.store.path)', \(property) had links of deleted objects: \(staleCount). They are left out."
            )
        }
    }

    private func column(for property: PropertyName) -> Column? {
        translation.names[property].flatMap {
            session.catalog.storedClass(storedAs: property.entity)?.column(storedAs: $0)
        }
    }

    /// Finds the row that the object of an entity with a key has become.
    private func rowFinder(for entity: String) -> (SQLValue) -> RowKey? {
        let (keys, storedClass) = (ranks[layout.model.table(of: entity)], session.catalog.storedClass(storedAs: entity))
        return { key in
            key.integer.flatMap { keys?.row(of: UInt64(bitPattern: $0)) }
                .flatMap { storedClass?.includes($0) == true ? $0 : nil }
        }
    }
}
