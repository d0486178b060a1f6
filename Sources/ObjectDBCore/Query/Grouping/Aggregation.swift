/// An aggregate of a path, checked against a schema.
struct Aggregation {
    let route: Route
    private let kind: Aggregate
    private let path: PropertyPath
    private let element: ElementType

    /// It throws if the values have no such aggregate.
    init(_ kind: Aggregate, of path: PropertyPath, over element: ElementType, in catalog: Catalog) throws(DatabaseError)
    {
        if let variable = path.variable { throw .unknownVariable(variable) }
        route = try Route(path, from: element, in: catalog)
        self.kind = kind
        self.path = path
        self.element = element
        guard Accumulator.resultType(of: kind, over: route.type.value) != nil, route.origin == .element else {
            throw DatabaseError(.invalidQuery, "Cannot take \(subject), which is of type \(route.type.name).")
        }
    }

    /// It throws if a sum of integers does not fit in 64 bits.
    func result(of accumulator: Accumulator) throws(DatabaseError) -> Value {
        let result = accumulator.result
        guard route.type.value != .int || kind != .sum || result.type == .int else {
            throw DatabaseError(
                .invalidValue, "Cannot take \(subject): it is about \(result), too large for an integer.")
        }
        return result
    }

    private var subject: String { "the \(kind) of '\(element.name).\(path)'" }
}
