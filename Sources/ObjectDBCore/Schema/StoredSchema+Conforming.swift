extension StoredSchema {
    /// What becomes of the rules and indexes that the file has and a model lacks.
    package enum OtherRules {
        case dropped
        /// Another program may rely on them.
        case kept
    }

    /// The ids that data is stored under.
    var ids: Set<SchemaID> { Set(tables.flatMap(\.ids)) }

    /// This schema with the model's version, new classes, indexes, delete rules and inverses.
    ///
    /// It throws if a delete rule that is to be kept contradicts the model's.
    @_optimize(size)
    package func conformed(to model: Model, otherRules: OtherRules) throws(DatabaseError) -> StoredSchema {
        var schema = self
        schema.version = model.version
        for entity in model.entities {
            if schema[table: entity.name] == nil { schema.addTable(for: entity) }
            schema.addSubclasses(of: entity)
            guard let position = schema.tables.firstIndex(where: { $0.name == entity.name }) else { continue }
            var table = schema.tables[position]
            for (place, column) in table.columns.enumerated() where entity.governs(column) {
                let property = entity[property: column.name]
                table.columns[place].inverse = property?.inverse
                table.columns[place].onDelete = try column.deleteRule(for: property, of: entity, otherRules: otherRules)
            }
            let wanted = entity.indexes.map { index in
                table.index(for: index)
                    ?? IndexSchema(id: schema.makeID(), columns: table.columnIDs(of: index), kind: index.kind)
            }
            let spared = table.columns.filter { !entity.governs($0) }.map(\.id)
            let others = table.indexes.filter {
                !wanted.contains($0) && (otherRules == .kept || $0.columns.contains(where: spared.contains))
            }
            table.indexes = (wanted + others).sorted { $0.id < $1.id }
            schema.tables[position] = table
        }
        return schema
    }

    /// Adds a table with the entity's columns and no indexes.
    mutating func addTable(for entity: Entity, id: SchemaID? = nil) {
        var table = TableSchema(id: id ?? makeID(), name: entity.name, isEmbedded: entity.isEmbedded)
        table.columns = entity.properties.filter { $0.owner == nil }.map { ColumnSchema(id: makeID(), for: $0) }
        tables.append(table)
        addSubclasses(of: entity)
    }
}

extension TableSchema {
    /// Whether the table has every index, unique constraint and delete rule that `entity` declares.
    ///
    /// Indexes of words do not count, since a file of format 1 has to do without them.
    func hasRules(of entity: Entity) -> Bool {
        entity.indexes.allSatisfy { $0.kind == .text || index(for: $0) != nil }
            && entity.properties.allSatisfy {
                $0.onDelete == .nullify || self[column: $0.name]?.onDelete == $0.onDelete
            }
    }

    fileprivate func columnIDs(of index: Entity.Index) -> [SchemaID] {
        index.columns.compactMap { self[column: $0]?.id }
    }

    fileprivate func index(for declared: Entity.Index) -> IndexSchema? {
        let columns = columnIDs(of: declared)
        return indexes.first { $0.columns == columns && $0.kind == declared.kind }
    }
}

extension ColumnSchema {
    fileprivate func deleteRule(for property: Entity.Property?, of entity: Entity, otherRules: StoredSchema.OtherRules)
        throws(DatabaseError) -> DeleteRule
    {
        let wanted = property?.onDelete ?? .nullify
        guard otherRules == .kept, onDelete != .nullify else { return wanted }
        guard wanted == .nullify || wanted == onDelete else {
            throw DatabaseError(
                .schemaMismatch,
                "The delete rule of '\(entity.modelName).\(property?.modelName ?? name)' is \(wanted) in this "
                    + "program, but \(onDelete) in the file, which is open elsewhere. Close it everywhere else and "
                    + "open it again, or raise the schema version.")
        }
        return onDelete
    }
}
