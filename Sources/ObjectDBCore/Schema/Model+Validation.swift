extension Model {
    /// Throws a list of everything in the model that cannot be stored.
    @_optimize(size)
    package func validate() throws(DatabaseError) {
        var faults = Self.repeated(entities.flatMap(\.classNames)).map { "Two classes are stored as '\($0)'." }
        for entity in entities {
            let names = Self.repeated(entity.properties.map(\.name))
            faults += names.map { "'\(entity.modelName)' has two properties stored as '\($0)'." }
            if entity.indexes.count(where: { $0.kind == .primaryKey }) > 1 {
                faults.append("'\(entity.modelName)' has more than one primary key.")
            }
            faults += entity.properties.compactMap { property in
                fault(in: property).map { "'\(entity.modelName).\(property.modelName)' \($0)." }
            }
            faults += hierarchyFaults(in: entity)
            faults += entity.indexes.flatMap { self.faults(in: $0, of: entity) }
            faults += entity.backlinks.compactMap { fault(in: $0, of: entity) }
        }
        guard faults.isEmpty else { throw DatabaseError(.invalidSchema, "The model is not valid:", list: faults) }
    }

    private func fault(in property: Entity.Property) -> String? {
        let type = property.type
        guard type.value == .link else {
            return property.onDelete == .nullify ? nil : "has a delete rule, but is not a link"
        }
        guard let target = type.target.flatMap(entity(holding:)) else {
            return "links to '\(type.target ?? "")', which is not in the schema"
        }
        if property.onDelete == .deny, target.isEmbedded { return "cannot deny deleting an embedded object's owner" }
        if type.shape == .set, target.isEmbedded { return "is a set of embedded objects; use a list" }
        let mustBeOptional = type.shape == .single || type.shape == .map
        guard type.isOptional != mustBeOptional else { return nil }
        return mustBeOptional
            ? "must hold an optional object, since the object can be deleted"
            : "must hold objects that are not optional"
    }

    private func faults(in index: Entity.Index, of entity: Entity) -> [String] {
        guard !index.columns.isEmpty else { return ["'\(entity.modelName)' has an index with no properties."] }
        return index.columns.compactMap { name in
            let place = "'\(entity.modelName).\(entity[property: name]?.modelName ?? name)'"
            guard let type = entity[property: name]?.type else {
                return "\(place) is named by a key, an index or a constraint, but is not a stored property."
            }
            guard index.kind != .text else {
                return type.isPlain && type.value == .string && type.format == nil && index.columns.count == 1
                    ? nil : "\(place) is of type \(type), but a full-text index takes one string."
            }
            guard index.kind == .primaryKey else {
                return type.isCollection || type.value == .any
                    ? "\(place) is of type \(type), which cannot be indexed or unique." : nil
            }
            if entity.isEmbedded { return "\(place) cannot be a primary key, because the class is embedded." }
            return type.isCollection || ![.int, .string, .objectId, .uuid].contains(type.value)
                ? "\(place) is of type \(type), which cannot be a primary key." : nil
        }
    }

    private func fault(in backlinks: Entity.Backlinks, of entity: Entity) -> String? {
        let source = self.entity(holding: backlinks.table)
        let link = source?.property(backlinks.column, inClass: backlinks.table)
        if let target = link?.type.target, entity.lineage(of: backlinks.owner ?? entity.name).contains(target) {
            guard let declarer = link?.owner ?? source?.name, declarer != backlinks.table else { return nil }
            return "'\(entity.modelName).\(backlinks.name)' follows a link that any '\(declarer)' has, so it must hold "
                + "objects of that class, and not only of '\(backlinks.table)'."
        }
        return "'\(entity.modelName).\(backlinks.name)' follows '\(backlinks.table).\(backlinks.column)' backwards, "
            + "but that is not a link to '\(entity.modelName)'."
    }

    private static func repeated(_ names: [String]) -> [String] {
        var seen: Set<String> = []
        return names.filter { !seen.insert($0).inserted }
    }
}
