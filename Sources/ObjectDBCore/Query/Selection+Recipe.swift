extension Selection {
    /// A selection by ids and names alone. It refers to no session, so any thread may make it again on one of its own.
    package struct Recipe {
        fileprivate enum Origin {
            case table
            case collection(column: SchemaID, owner: RowKey)
            case backlinks(column: SchemaID, target: RowID)
        }

        fileprivate let table: SchemaID
        fileprivate let subclass: SchemaID?
        fileprivate let origin: Origin
        fileprivate let calls: [Call]

        /// - Parameter catalog: One on the same file. It throws if that session's schema lacks what the query names.
        package func make(in catalog: Catalog) throws(DatabaseError) -> Selection {
            var selection = Selection(try source(in: catalog))
            if let subclass {
                guard let found = catalog.table(table)?.storedClass(subclass) else {
                    throw DatabaseError(.invalidQuery, "The query's class is not in this version.")
                }
                selection = Selection(found)
            }
            for call in calls {
                switch call {
                case .filter(let condition): selection = try selection.filtered(by: condition)
                case .sort(let keys): selection = try selection.sorted(by: keys)
                case .distinct(let paths): selection = try selection.distinct(by: paths)
                case .limit(let limit, let offset): selection = selection.limited(to: limit, offset: offset)
                }
            }
            return selection
        }

        private func source(in catalog: Catalog) throws(DatabaseError) -> Source {
            let missing = DatabaseError(.invalidQuery, "The query's source is not in this version.")
            guard let table = catalog.table(table) else { throw missing }
            func column(_ id: SchemaID) throws(DatabaseError) -> Column {
                guard let column: Column = table.columns.first(where: { $0.id == id }) else { throw missing }
                return column
            }
            return switch origin {
            case .table: .table(table)
            case .collection(let id, let owner): .collection(try column(id).collection(at: owner))
            case .backlinks(let id, let target): .backlinks(try column(id), to: target)
            }
        }
    }

    package var recipe: Recipe {
        let origin: Recipe.Origin =
            switch source {
            case .table: .table
            case .collection(let collection): .collection(column: collection.column.id, owner: collection.owner)
            case .backlinks(let column, let target): .backlinks(column: column.id, target: target)
            }
        return Recipe(table: source.table.id, subclass: subclass?.id, origin: origin, calls: calls)
    }
}
