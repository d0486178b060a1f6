import ObjectDBCore

extension Column {
    /// The row's value or collection, with `element` for each value.
    func json(at row: RowKey, element: (Value) -> JSON) -> JSON {
        let elements = values(at: row).map(element)
        switch type.shape {
        case .single: return elements[0]
        case .list, .set: return .array(elements)
        case .map:
            let keys = collection(at: row).keys.map { JSON($0, isExact: true).scalarText ?? "" }
            return .object(Array(zip(keys, elements)))
        }
    }

    /// Replaces the row's value or collection, with `element` for each value.
    func store(_ json: JSON, at row: RowKey, element: (JSON) throws -> Value) throws {
        guard type.isCollection else { return try set(element(json), at: row) }
        let (elements, keys) = try parts(of: json)
        try replaceElements(at: row, with: elements.map(element), keys: keys)
    }

    /// The value or the elements that `json` gives this column, and for a map their keys.
    func parts(of json: JSON) throws(DatabaseError) -> (elements: [JSON], keys: [Value]) {
        switch (type.shape, json) {
        case (.single, _): return ([json], [])
        case (_, .null): return ([], [])
        case (.list, .array(let elements)), (.set, .array(let elements)): return (elements, [])
        case (.map, .object(let members)): return (members.map(\.value), members.map { .string($0.name) })
        default: throw refusal(of: "\(json.text.quotedExcerpt); give a JSON \(type.shape == .map ? "object" : "array")")
        }
    }
}

extension JSON {
    /// The row key that this number stands for, if it can be one.
    var rowKey: RowKey? { scalarText.flatMap { RowKey($0) }.flatMap { $0 < RowID.missingKey ? $0 : nil } }
}

extension Table {
    // The members by which a link names an object that has no primary key.
    static let className: String = "$class"
    static let rowName: String = "$row"

    /// An object's values as people read them, one for each column, in the form that importing into a class takes.
    ///
    /// A link is its target's primary key, and embedded objects are nested as deep as the JSON reader goes.
    package func fields(of row: RowKey, depth: Int = 1) -> [JSON] {
        columns.map { column in
            column.json(at: row) { value in
                guard let link = value.target, let target = catalog.table(link.table) else {
                    return JSON(value, isExact: false)
                }
                if target.isEmbedded, depth < JSONReader.depthLimit / 2 {
                    let fields = target.fields(of: link.key, depth: depth + 1)
                    return target.isNestedCollection
                        ? fields[0] : .object(Array(zip(target.columns.map(\.name), fields)))
                }
                return target.reference(to: link.key, usingKey: column.target != nil)
            }
        }
    }

    /// An object's primary key, or else its class and its row.
    package func reference(to row: RowKey, usingKey: Bool = true) -> JSON {
        if usingKey, let key = primaryKey?.value(at: row), !key.isNull { return JSON(key, isExact: true) }
        return .object([(Self.className, .string(name)), (Self.rowName, .number(String(row)))])
    }
}
