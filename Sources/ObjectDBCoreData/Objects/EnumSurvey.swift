import ObjectDBCore

/// Tells the enums in an attribute from structs of strings, which a recorded model describes in the same way.
struct EnumSurvey {
    /// The paths of the parts in which every object has the name of one case in that case's column, or nothing.
    private var enums: Set<[String]> = []

    init(of attribute: StoreAttribute, named property: PropertyName, in layout: StoreLayout) throws(DatabaseError) {
        var columns = (layout.columns[property] ?? []).map { $0?.quoted ?? "NULL" }[...]
        let rows = layout.numbers.rows(of: property.entity)
        try findEnums(in: attribute, at: [], columns: &columns, rows: rows, database: layout.store.database)
    }

    func isStruct(_ part: StoreAttribute, at path: [String]) -> Bool {
        part.unwrapped.kind == .composite && !enums.contains(path)
    }

    /// What `Codable` would make of a field, unless that is nil.
    func json(of field: StoreField, _ part: StoreAttribute, at path: [String]) throws -> String? {
        guard !field.isNull || !part.isOptional && isStruct(part, at: path) else { return nil }
        guard part.unwrapped.kind == .composite, case .parts(let parts) = field else {
            if part.unwrapped.collectionType != nil, case .data(let blob)? = field.onlyValue {
                return try CollectionBlob.json(of: blob)
            }
            return try StoredJSON.text(of: field.onlyValue ?? .null)
        }
        let members = try zip(part.elements, parts.map(\.field)).sorted { $0.0.name < $1.0.name }.compactMap {
            element, field in
            try json(of: field, element, at: path + [element.name]).map { text in
                try StoredJSON.encode(element.name) + ":" + (enums.contains(path) ? "{}" : text)
            }
        }
        return "{\(members.joined(separator: ","))}"
    }

    private mutating func findEnums(
        in part: StoreAttribute, at path: [String], columns: inout ArraySlice<String>, rows: String,
        database: any SQLDatabase
    ) throws(DatabaseError) {
        guard part.unwrapped.kind == .composite else {
            columns.removeFirst()
            return
        }
        if !part.elements.isEmpty, part.elements.allSatisfy({ $0.kind == .string }) {
            var (hasCase, hasOther) = (false, false)
            let query = "SELECT DISTINCT \(columns.prefix(part.elements.count).joined(separator: ", ")) FROM \(rows)"
            // An enum has no more different rows than cases, and nil.
            try database.forEachRow(of: query + " LIMIT \(part.elements.count + 2)") { row in
                let filled = zip(part.elements, row).filter { $1 != .null }
                if filled.count == 1, filled[0].0.name == filled[0].1.string {
                    hasCase = true
                } else if !filled.isEmpty {
                    hasOther = true
                }
            }
            if hasCase, !hasOther { enums.insert(path) }
        }
        for element in part.elements {
            try findEnums(in: element, at: path + [element.name], columns: &columns, rows: rows, database: database)
        }
    }
}
