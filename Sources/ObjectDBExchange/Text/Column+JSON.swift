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
