import ObjectDBCore

/// Works out which column of a hierarchy's table has each attribute's values, and each to-one's keys.
///
/// Columns are named after properties, or after the fields and cases of structs and enums. Where several want one
/// name, they get numbered ones in the alphabetical order of their properties. Not all is known about that order, so
/// the names are given out in each way that it might be, and must come out the same.
struct ColumnClaims {
    /// One column that a property needs.
    struct Claim {
        let property: PropertyName
        /// The name of the property and those of its parts, down to the column's own.
        let path: [String]
        let declaredType: String
        /// The name that may have decided its turn instead, if the store is older than a rename.
        let formerName: String?

        var wantedName: String { path[path.count - 1].storeName }
    }

    /// That of SQLite.
    private static let columnLimit: Int = 2000

    private let store: CoreDataStore
    private let model: StoreModel
    private let numbers: EntityNumbers
    private let table: String
    private let claims: [Claim]

    init(ofHierarchy root: String, in model: StoreModel, numbers: EntityNumbers, store: CoreDataStore) {
        (self.store, self.model, self.numbers, table) = (store, model, numbers, model.table(of: root))
        claims = model.family(of: root).flatMap { Self.claims(of: $0, isRecorded: model.isRecorded) }
    }

    static func claims(of entity: StoreEntity, isRecorded: Bool) -> [Claim] {
        func claims(of part: StoreAttribute, at path: [String], formerName: String?) -> [Claim] {
            guard part.kind != .composite else {
                return part.elements.flatMap { claims(of: $0, at: path + [$0.name], formerName: formerName) }
            }
            let property = PropertyName(entity.name, path[0])
            return [Claim(property: property, path: path, declaredType: part.kind.declaredType, formerName: formerName)]
        }
        let toOnes = entity.relationships.filter { !$0.isToMany }.map { StoreAttribute(name: $0.name, kind: .int64) }
        return (entity.attributes + toOnes).flatMap { attribute in
            // Any other column has the name that its property had.
            let hidesRename = !isRecorded && attribute.unwrapped.kind == .composite
            return claims(of: attribute, at: [attribute.name], formerName: hidesRename ? attribute.formerName : nil)
        }
    }

    /// Whether several properties want the name of this one's column.
    func isContested(_ property: PropertyName) -> Bool {
        claims.count { $0.wantedName == property.name.storeName } > 1
    }

    /// The columns of each property, in the order of its parts. One is nil where there is no value to read.
    /// - Parameter unclaimed: The table's columns and their types. Those that are claimed are taken out.
    func settle(taking unclaimed: inout [String: String]) throws(DatabaseError) -> [PropertyName: [String?]] {
        guard claims.count <= Self.columnLimit else { throw store.mismatch("\(table) has too few columns") }
        let names = allot { [$0.path[0].lowercased()] }
        let otherOrders: [(Claim) -> [String]] = [
            { [$0.path[0]] }, { [$0.path[0].uppercased()] }, { $0.path.map { $0.lowercased() } },
            { [($0.formerName ?? $0.path[0]).lowercased()] },
        ]
        for order in otherOrders {
            if let place = differences(names, allot(by: order)).first { throw collision(over: claims[place]) }
        }
        if let place = names.firstIndex(where: { unclaimed[$0] == nil }) {
            let claim = claims[place]
            guard names[place] == claim.wantedName else { throw collision(over: claim) }
            throw store.mismatch("\(table) has no column \(names[place]) for \(claim.property)")
        }
        let reversed = allot(reversingEntities: true) { [$0.path[0].lowercased()] }
        let shared = Set(differences(names, reversed).map { claims[$0].wantedName })
        let rivals = Set(claims.filter { shared.contains($0.wantedName) }.map(\.property.entity))
        // An entity comes before those that inherit from it.
        let unordered = rivals.filter { entity in
            !rivals.subtracting((model.lineage(of: entity) + model.family(of: entity)).map(\.name)).isEmpty
        }
        let open = claims.indices.filter {
            shared.contains(claims[$0].wantedName) && unordered.contains(claims[$0].property.entity)
        }
        var columns: [String?] = names
        var used: Set<String> = []
        for place in open {
            columns[place] = try columnWithValues(of: claims[place], among: open.map { names[$0] })
            if let column = columns[place], !used.insert(column).inserted { throw collision(over: claims[place]) }
        }
        var settled: [PropertyName: [String?]] = [:]
        for (claim, column) in zip(claims, columns) {
            if let column, let type = unclaimed[column], type != claim.declaredType {
                throw store.mismatch("\(table).\(column) is \(type), but \(claim.property) needs \(claim.declaredType)")
            }
            settled[claim.property, default: []].append(column)
        }
        for name in names { unclaimed[name] = nil }
        return settled
    }

    /// The name that each claim gets, if those of an entity take turns in the order of `key`.
    private func allot(reversingEntities: Bool = false, by key: (Claim) -> [String]) -> [String] {
        let keys = claims.map { (entity: numbers[$0.property.entity] * (reversingEntities ? -1 : 1), turn: key($0)) }
        let turns = claims.indices.sorted { left, right in
            keys[left].entity != keys[right].entity
                ? keys[left].entity < keys[right].entity : keys[left].turn.lexicographicallyPrecedes(keys[right].turn)
        }
        var names = claims.map(\.wantedName)
        var taken: Set<String> = []
        var lastNumbers: [String: Int] = [:]
        for place in turns {
            let wanted = names[place]
            while !taken.insert(names[place]).inserted {
                lastNumbers[wanted, default: 0] += 1
                names[place] = wanted + String(lastNumbers[wanted] ?? 0)
            }
        }
        return names
    }

    private func differences(_ left: [String], _ right: [String]) -> [Int] {
        left.indices.filter { left[$0] != right[$0] }
    }

    /// The order of sibling entities is not known, but an entity's columns are null in the rows of all others.
    private func columnWithValues(of claim: Claim, among names: [String]) throws(DatabaseError) -> String? {
        let candidates = names.filter { $0.isNumbered(claim.wantedName) }
        let counts = candidates.map { "count(\($0.quoted))" }.joined(separator: ", ")
        let row = try store.database.rows(of: "SELECT \(counts) FROM \(numbers.rows(of: claim.property.entity))")
            .joined()
        let filled = zip(candidates, row).filter { $1.integer != 0 }.map(\.0)
        guard filled.count <= 1 else { throw collision(over: claim) }
        return filled.first
    }

    private func collision(over claim: Claim) -> DatabaseError {
        let rivals = claims.filter {
            $0.wantedName.isNumbered(claim.wantedName) || claim.wantedName.isNumbered($0.wantedName)
        }
        let names = rivals.prefix(8).map { "'\($0.property.entity).\($0.path.joined(separator: "."))'" }
        return store.mismatch(
            "\(names.joined(separator: " and ")) would each have the column \(table).\(claim.wantedName), and it cannot "
                + "be told which of them do, under which number")
    }
}
