import ObjectDBCore

extension _Datum {
    private static let depthLimit: Int = 4
    static let elementLimit: Int = 100

    /// A readable form that cannot trap or run away: it stops at a depth, and at what the caller may not read.
    func description(depth: Int) -> String {
        switch kind {
        case .scalar(.string(let string)): string.debugDescription
        case .scalar(.decimal(let number)): Decimal128(number).description
        case .scalar(let value): value.description
        case .object(let object), .custom(let object): Self.describe(object, depth: depth)
        case .managed(let collection): Self.describe(collection, depth: depth)
        case .unmanaged(let collection):
            Self.describe(
                collection.unmanagedDatums, keys: collection.unmanagedKeys, count: collection.unmanagedDatums.count,
                depth: depth)
        case .elements(let elements): Self.describe(elements, keys: nil, count: elements.count, depth: depth)
        case .entries, .other: summary
        }
    }

    private static func describe(_ object: ObjectBase, depth: Int) -> String {
        let info = object.classInfo
        if let handle = object.handle {
            let key = info.primaryKey == nil ? "" : " \(handle.key)"
            guard handle.realm.admitsCaller else { return "\(info.name)\(key) (of another thread or task)" }
            guard handle.exists else { return "\(info.name)\(key) (invalidated)" }
        }
        guard depth < depthLimit else { return "\(info.name) {…}" }
        let lines = info.properties.indices.filter { !info.properties[$0].isBacklinks }.map { position in
            "\(info.properties[position].name) = \(object.datum(at: position).description(depth: depth + 1))"
        }
        return enclose(lines, from: "\(info.name) {", to: "}")
    }

    private static func describe(_ collection: ManagedCollection, depth: Int) -> String {
        guard collection.realm.admitsCaller else { return "[of another thread or task]" }
        guard !collection.isInvalidated else { return "[invalidated]" }
        let shown = (0..<min(collection.count, elementLimit)).compactMap(collection.datum(at:))
        return describe(shown, keys: collection.isMap ? collection.keys : nil, count: collection.count, depth: depth)
    }

    static func describe(_ elements: [_Datum], keys: [String]?, count: Int, depth: Int) -> String {
        guard count > 0 else { return "[]" }
        guard depth < depthLimit else { return "[\(count) elements]" }
        var lines = elements.prefix(elementLimit).enumerated().map { position, element in
            "[\(keys?[position].debugDescription ?? "\(position)")] \(element.description(depth: depth + 1))"
        }
        if count > elementLimit { lines.append("… and \(count - elementLimit) more") }
        return enclose(lines, from: "[", to: "]")
    }

    static func enclose(_ lines: [String], from opening: String, to closing: String) -> String {
        opening + "\n" + lines.map { "\t" + $0.replacing("\n", with: "\n\t") + "\n" }.joined() + closing
    }
}
