import ObjectDBCore

/// The rows that have a relationship's links, each as the keys of an owner and of a target.
struct LinkSource {
    let table: String
    /// What to select from. It ends in a condition.
    let rows: String
    let owner: String
    let target: String
    /// The column that orders an owner's targets, if that is not their keys.
    var order: String?

    var countQuery: String { "SELECT count(*) FROM \(rows)" }

    var query: String {
        let keys = [owner, order, target].compactMap { $0?.quoted }.joined(separator: ", ")
        return "SELECT \(owner.quoted), \(target.quoted) FROM \(rows) ORDER BY \(keys)"
    }
}

extension StoreRelationship {
    /// The column on the target's table that holds the owner's key, if it is to-many and has no inverse.
    func hiddenColumn(ownerNumber: Int64) -> String { "Z\(ownerNumber)\(name.uppercased())" }

    /// The name of its join table by the owner's number, or by the destination's that of the column with its targets.
    func joinName(number: Int64) -> String { "Z_\(number)\(name.uppercased())" }
}

extension StoreLayout {
    /// Finds a relationship's links, and claims the columns that it needs beyond a to-one's own.
    /// - Returns: Nil if it has no links.
    mutating func claimLinks(of relationship: StoreRelationship, in owner: String) throws(DatabaseError) -> LinkSource?
    {
        let property = PropertyName(owner, relationship.name)
        guard model[relationship.destination] != nil else { throw store.damage("\(property) leads to no entity") }
        let inverse = model.inverse(of: relationship)
        if let inverse, PropertyName(inverse.owner, inverse.relationship.name) == property {
            throw store.unknown("\(property) is its own inverse, and the layout of such a relationship is not known")
        }
        guard relationship.isToMany else {
            // This one has the entity of each target, which the target's row says too.
            let table = model.table(of: owner)
            let redundant = "Z\(numbers[relationship.destination])_\(relationship.name.uppercased())"
            unclaimed[table] = unclaimed[table]?.filter { !$0.key.isNumbered(redundant) }
            return column(of: property).map {
                LinkSource(table: table, rows: rows(of: owner, with: $0), owner: "Z_PK", target: $0)
            }
        }
        guard let inverse else {
            let table = model.table(of: relationship.destination)
            let hidden = relationship.hiddenColumn(ownerNumber: numbers[owner])
            guard claim(hidden, in: table) != nil else {
                throw store.mismatch("\(table) has no column \(hidden) for \(property)")
            }
            return children(of: relationship.destination, by: hidden, isOrderKnown: true)
        }
        guard inverse.relationship.isToMany else {
            let toOne = PropertyName(inverse.owner, inverse.relationship.name)
            guard let column = column(of: toOne) else { return nil }
            return children(of: inverse.owner, by: column, isOrderKnown: !contested.contains(toOne))
        }
        return try joined(relationship, in: owner, inverse: inverse.relationship, in: inverse.owner)
    }

    private func column(of toOne: PropertyName) -> String? { columns[toOne]?.first ?? nil }

    private func rows(of entity: String, with column: String) -> String {
        "\(numbers.rows(of: entity)) AND \(column.quoted) IS NOT NULL"
    }

    /// - Parameter isOrderKnown: If not, a column of positions stays unclaimed, since it could be another's.
    private mutating func children(of entity: String, by column: String, isOrderKnown: Bool) -> LinkSource {
        LinkSource(
            table: model.table(of: entity), rows: rows(of: entity, with: column), owner: column, target: "Z_PK",
            order: isOrderKnown ? claim("Z_FOK_" + column.dropFirst(), in: model.table(of: entity)) : nil)
    }

    /// A join table is named after either side. Its columns are numbered if other join tables have their names too.
    private mutating func joined(
        _ relationship: StoreRelationship, in owner: String, inverse: StoreRelationship, in destination: String
    ) throws(DatabaseError) -> LinkSource {
        let property = PropertyName(owner, relationship.name)
        let names = [relationship.joinName(number: numbers[owner]), inverse.joinName(number: numbers[destination])]
        guard let table = names.first(where: { store.tables[$0] != nil }), let all = try store.columns(of: table) else {
            throw store.mismatch("it has no table \(names.joined(separator: " or ")) for \(property)")
        }
        if unclaimed[table] == nil { unclaimed[table] = all }
        let (owners, targets) = (
            inverse.joinName(number: numbers[owner]), relationship.joinName(number: numbers[destination])
        )
        let pairs = all.keys.filter { $0.isNumbered(owners) }.flatMap { first in
            all.keys.filter { $0 != first && $0.isNumbered(targets) }.prefix(2).map { (owner: first, target: $0) }
        }
        let orders = all.keys.filter { $0.isNumbered("Z_FOK_" + targets.dropFirst(2)) }
        guard pairs.count == 1, orders.count <= 1 else {
            throw store.mismatch(
                "it cannot be told which columns of \(table) are \(owners) and \(targets), for \(property)")
        }
        for column in [pairs[0].owner, pairs[0].target] + orders { unclaimed[table]?[column] = nil }
        return LinkSource(
            table: table, rows: "\(table.quoted) WHERE 1", owner: pairs[0].owner, target: pairs[0].target,
            order: orders.first)
    }

    private mutating func claim(_ column: String, in table: String) -> String? {
        unclaimed[table]?.removeValue(forKey: column).map { _ in column }
    }
}
