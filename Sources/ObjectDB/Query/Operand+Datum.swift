import ObjectDBCore

extension Operand {
    /// An argument of a query as a constant.
    /// - Parameter identify: Gives the value that an object is compared as.
    init(_ datum: _Datum, identifying identify: (ObjectBase) -> Value) throws(DatabaseError) {
        switch try NestedValue(datum, depth: 0, identifying: identify) {
        case .value(let value): self = .value(value)
        case .dictionary(let entries): self = .nested(.dictionary(entries))
        case .list(let elements):
            let values = elements.compactMap { if case .value(let value) = $0 { value } else { nil } }
            self = values.count == elements.count ? .list(values) : .nested(.list(elements))
        }
    }
}

extension NestedValue {
    fileprivate init(_ datum: _Datum, depth: Int, identifying identify: (ObjectBase) -> Value) throws(DatabaseError) {
        func inner(_ datum: _Datum) throws(DatabaseError) -> NestedValue {
            guard depth <= AnyRealmValue.nestingLimit else {
                throw DatabaseError(
                    .invalidQuery, "Collections in a query may nest at most \(AnyRealmValue.nestingLimit) deep.")
            }
            return try NestedValue(datum, depth: depth + 1, identifying: identify)
        }
        if let value = datum.scalar ?? datum.object.map(identify) {
            self = .value(value)
        } else if let elements = datum.elements {
            self = .list(try elements.map(inner))
        } else if let entries = datum.entries {
            var values: [Value: NestedValue] = [:]
            for (key, value) in entries { values[.string(key)] = try inner(value) }
            self = .dictionary(values)
        } else {
            throw DatabaseError(.invalidQuery, "A query cannot compare \(datum.summary), which cannot be stored.")
        }
    }
}

extension RealmInstance {
    /// What a query compares an object as. One that this Realm does not have equals nothing.
    func comparableValue(of object: ObjectBase) -> Value {
        storedValue(of: _Datum(object: object)) ?? .link(RowID(table: 0, key: RowID.missingKey))
    }
}

extension [_Datum] {
    /// The arguments of a predicate string.
    init(arguments: [Any?]) {
        self = arguments.map(_Datum.init(optional:))
    }

    func operands(identifying identify: (ObjectBase) -> Value) throws(DatabaseError) -> [Operand] {
        try map { datum throws(DatabaseError) in try Operand(datum, identifying: identify) }
    }
}
