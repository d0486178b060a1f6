import ObjectDBCore

extension Operand {
    /// An argument of a query as a constant.
    /// - Parameter identify: Gives the value that an object is compared as.
    init(_ datum: _Datum, identifying identify: (ObjectBase) -> Value) throws(DatabaseError) {
        if case .other(let value) = datum.kind, let shape = value as? any GeoShape {
            self = .region(try shape.region())
        } else {
            self.init(try NestedValue(datum, identifying: identify))
        }
    }
}

extension NestedValue {
    /// - Parameter depth: How many collections and embedded objects lie around the datum.
    init(_ datum: _Datum, depth: Int = 0, identifying identify: (ObjectBase) -> Value) throws(DatabaseError) {
        func inner(_ datum: _Datum) throws(DatabaseError) -> NestedValue {
            guard depth <= AnyRealmValue.nestingLimit else {
                throw DatabaseError(
                    .invalidQuery,
                    "Collections and custom values in a query may nest at most \(AnyRealmValue.nestingLimit) deep.")
            }
            return try NestedValue(datum, depth: depth + 1, identifying: identify)
        }
        func member(_ property: PropertyInfo, _ datum: _Datum) throws(DatabaseError) -> NestedValue {
            if property.type.shape == .set {
                return .set((datum.elements ?? []).map { $0.scalar ?? $0.object.map(identify) ?? .null })
            }
            return try inner(property.targetType is EmbeddedObject.Type ? datum.asCustom : datum)
        }
        if let object = datum.customValue, !object.isInvalidated {
            var members: [String: NestedValue] = [:]
            for (position, property) in object.classInfo.properties.enumerated() where !property.isBacklinks {
                members[property.name] = try member(property, object.datum(at: position))
            }
            self = .object(className: object.classInfo.storedName, members: members)
        } else if let value = datum.scalar ?? datum.object.map(identify) {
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
        // Another process may have reused the row of a write that was rolled back.
        let stored = object.handle?.wasRolledBack == true ? nil : storedValue(of: _Datum(object: object))
        return stored ?? .link(RowID(table: 0, key: RowID.missingKey))
    }
}

extension _Datum {
    /// An argument of a query. A managed collection does not know that its objects stand for values of a custom type.
    init(argument: Any?) {
        let datum = _Datum(optional: argument)
        guard datum.managed != nil, let argument else {
            self = datum
            return
        }
        let element = (argument as? any RealmCollection)?.elementType ?? (argument as? any _Persistable)?.storedType
        self = element?.isCustomObject == true ? datum.asCustom : datum
    }
}

extension RealmCollection {
    fileprivate var elementType: _PropertyType { Element._type }
}

extension _Persistable {
    fileprivate var storedType: _PropertyType { Self._type }
}

extension [_Datum] {
    /// The arguments of a predicate string.
    init(arguments: [Any?]) {
        self = arguments.map(_Datum.init(argument:))
    }

    func operands(identifying identify: (ObjectBase) -> Value) throws(DatabaseError) -> [Operand] {
        try map { datum throws(DatabaseError) in try Operand(datum, identifying: identify) }
    }
}
