extension PropertyPath: CustomStringConvertible {
    /// The path as a predicate string writes it, for error messages and plans.
    package var description: String {
        var text = variable.map { "$\($0)" } ?? ""
        for step in steps {
            let part = step.description
            text += text.isEmpty || part.hasPrefix("[") ? part : ".\(part)"
        }
        return text.isEmpty ? "SELF" : text
    }
}

extension PropertyPath.Step: CustomStringConvertible {
    package var description: String {
        switch self {
        case .property(let name): name
        case .backlinks(let className, let property): "@links.\(className).\(property)"
        case .allBacklinks: "@links"
        case .count: "@count"
        case .aggregate(let kind): kind == .average ? "@avg" : "@\(kind)"
        case .keys: "@allKeys"
        case .values: "@allValues"
        case .key(let key): "[\(Value.string(key))]"
        case .index(let index): "[\(index)]"
        case .everyElement: "[*]"
        }
    }
}

extension Comparison.Operator: CustomStringConvertible {
    package var description: String {
        switch self {
        case .equal: "=="
        case .notEqual: "!="
        case .less: "<"
        case .lessOrEqual: "<="
        case .greater: ">"
        case .greaterOrEqual: ">="
        case .between: "BETWEEN"
        case .in: "IN"
        case .beginsWith: "BEGINSWITH"
        case .endsWith: "ENDSWITH"
        case .contains: "CONTAINS"
        case .like: "LIKE"
        case .matches: "MATCHES"
        case .search: "TEXT"
        }
    }
}
