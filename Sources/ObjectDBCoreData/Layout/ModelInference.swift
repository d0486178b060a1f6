import ObjectDBCore

/// Works out what model wrote a store that does not say, from a program's entities and the store's columns.
///
/// It leaves out what the store has no place for, and goes back to former names. Whatever is in doubt stays in, for
/// ``StoreLayout`` to refuse.
package struct ModelInference {
    private let store: CoreDataStore
    private let declared: StoreModel
    private let numbers: EntityNumbers
    private var tables: [String: [String: String]] = [:]
    /// How many claims there are to each name of a column, by table.
    private var demand: [String: [String: Int]] = [:]
    /// The columns that have the former names of properties, and so are not those of others that have the names now.
    private var vacated: [String: Set<String>] = [:]

    package static func model(of store: CoreDataStore, from entities: [StoreEntity]) throws(DatabaseError) -> StoreModel
    {
        let present = entities.filter { store.entityNames.contains($0.name) }.map { entity in
            var entity = entity
            entity.relationships.removeAll { !store.entityNames.contains($0.destination) }
            return entity
        }
        let inference = try ModelInference(store: store, declared: model(of: present, in: store))
        return try model(of: present.map(inference.narrowed), in: store)
    }

    private static func model(of entities: [StoreEntity], in store: CoreDataStore) throws(DatabaseError) -> StoreModel {
        guard let model = StoreModel(entities, isRecorded: false) else {
            throw store.mismatch("its classes have other superclasses than the model's")
        }
        return model
    }

    private init(store: CoreDataStore, declared: StoreModel) throws(DatabaseError) {
        (self.store, self.declared) = (store, declared)
        numbers = try EntityNumbers(of: declared, in: store)
        for entity in declared.entities {
            let table = declared.table(of: entity.name)
            if tables[table] == nil { tables[table] = try store.columns(of: table) }
            for claim in ColumnClaims.claims(of: entity, isRecorded: false) {
                demand[table, default: [:]][claim.wantedName, default: 0] += 1
            }
            let single =
                entity.attributes.filter { $0.unwrapped.kind != .composite }.map { ($0.name, $0.formerName) }
                + entity.relationships.filter { !$0.isToMany }.map { ($0.name, $0.formerName) }
            for case (let name, let former?) in single where tables[table]?[name.storeName] == nil {
                vacated[table, default: []].insert(former.storeName)
            }
        }
    }

    private func narrowed(_ entity: StoreEntity) -> StoreEntity {
        let table = declared.table(of: entity.name)
        var entity = entity
        entity.attributes = entity.attributes.compactMap { attribute in
            guard attribute.unwrapped.kind != .composite else { return narrowed(attribute, in: table) }
            guard let name = storedName(attribute.name, formerly: attribute.formerName, in: table) else { return nil }
            var stored = attribute.unwrapped
            (stored.name, stored.formerName) = (name, name == attribute.name ? attribute.formerName : nil)
            return stored
        }
        entity.relationships = entity.relationships.compactMap { relationship in
            guard var stored = stored(relationship, in: entity.name) else { return nil }
            let inverse = declared.inverse(of: stored).flatMap { self.stored($0.relationship, in: $0.owner) }
            stored.inverse = inverse?.inverse == nil ? nil : inverse?.name
            return stored
        }
        return entity
    }

    /// A struct or an enum may have gained fields or cases since.
    private func narrowed(_ part: StoreAttribute, in table: String) -> StoreAttribute? {
        guard part.kind == .composite else { return tables[table]?[part.name.storeName] == nil ? nil : part }
        var part = part
        part.elements = part.elements.compactMap { narrowed($0, in: table) }
        return part.elements.isEmpty ? nil : part
    }

    /// The name that the store has a property with one column by.
    private func storedName(_ name: String, formerly former: String?, in table: String) -> String? {
        guard tables[table]?[name.storeName] != nil else {
            return former.flatMap { tables[table]?[$0.storeName] == nil ? nil : $0 }
        }
        // It is new if an older property had its name, and no second column shows that both were there.
        let isNew =
            vacated[table]?.contains(name.storeName) == true && demand[table]?[name.storeName] == 1
            && tables[table]?[name.storeName + "1"] == nil
        return isNew ? nil : name
    }

    /// A relationship under the name that the store has it by, and with no inverse if it is stored without one.
    private func stored(_ relationship: StoreRelationship, in owner: String) -> StoreRelationship? {
        guard relationship.isToMany else {
            return storedName(relationship.name, formerly: relationship.formerName, in: declared.table(of: owner))
                .map(relationship.renamed)
        }
        let children = tables[declared.table(of: relationship.destination)]
        if var alone = relationship.spellings.first(where: {
            children?[$0.hiddenColumn(ownerNumber: numbers[owner])] != nil
        }) {
            alone.inverse = nil
            return alone
        }
        guard let (destination, inverse) = declared.inverse(of: relationship) else { return nil }
        guard inverse.isToMany else { return stored(inverse, in: destination) == nil ? nil : relationship }
        let names =
            relationship.spellings.map { $0.joinName(number: numbers[owner]) }
            + inverse.spellings.map { $0.joinName(number: numbers[destination]) }
        guard let join = names.lazy.compactMap({ try? store.columns(of: $0) }).first else { return nil }
        return relationship.spellings.first { spelling in
            join.keys.contains { $0.isNumbered(spelling.joinName(number: numbers[destination])) }
        }
    }
}

extension StoreRelationship {
    /// Itself, and what it was before it was renamed.
    fileprivate var spellings: [StoreRelationship] { [name, formerName].compactMap { $0.map(renamed) } }

    fileprivate func renamed(_ name: String) -> StoreRelationship {
        var renamed = self
        (renamed.name, renamed.formerName) = (name, name == self.name ? formerName : nil)
        return renamed
    }
}
