import ObjectDBCore

extension RealmCollection {
    /// The least value of the property called `property`.
    public func min<T: _Persistable>(ofProperty property: String) -> T? where T.PersistedType: MinMaxType {
        typed(aggregate(.min, of: PropertyPath(dotted: property)))
    }

    /// The greatest value of the property called `property`.
    public func max<T: _Persistable>(ofProperty property: String) -> T? where T.PersistedType: MinMaxType {
        typed(aggregate(.max, of: PropertyPath(dotted: property)))
    }

    /// The sum of the property called `property`. It traps if that does not fit `T`.
    public func sum<T: _Persistable>(ofProperty property: String) -> T where T.PersistedType: AddableType {
        converted(aggregate(.sum, of: PropertyPath(dotted: property)))
    }

    /// The mean of the property called `property`. Ask for a `Double` to keep the fraction of a mean of integers.
    public func average<T: _Persistable>(ofProperty property: String) -> T? where T.PersistedType: AddableType {
        typed(aggregate(.average, of: PropertyPath(dotted: property)))
    }

    func aggregate(_ kind: Aggregate, of path: PropertyPath) -> Value {
        guard let managed = _source.managed else { return aggregateUnmanaged(kind, of: path) }
        if let value = managed.readInLane({ twin, _ in try? twin.selection.aggregate(kind, of: path) }) { return value }
        return managed.readOrTrap { () throws(DatabaseError) in try managed.selection.aggregate(kind, of: path) }
    }

    private func aggregateUnmanaged(_ kind: Aggregate, of path: PropertyPath) -> Value {
        var type: (value: ValueType, object: ObjectBase.Type?) = (Element._type.column.value, Element._type.objectType)
        var datums = _source.unmanaged.map(\._datum)
        for case .property(let name) in path.steps {
            guard let info = type.object.map(ClassInfo.of) else {
                trap("The elements of a collection of \(Element.self) have no property '\(name)' to aggregate.")
            }
            let position = info.requirePosition(of: name)
            type = (info.properties[position].type.value, info.properties[position].targetType)
            datums = datums.compactMap { $0.object?.datum(at: position) }
        }
        guard Accumulator.resultType(of: kind, over: type.value) != nil else {
            trap("Values of type \(type.value) in a collection of \(Element.self) have no \(kind).")
        }
        var accumulator = Accumulator(kind, of: type.value)
        for datum in datums { accumulator.add(datum.scalar ?? .null) }
        return accumulator.result
    }

    func typed<T: _Persistable>(_ result: Value) -> T? {
        result.isNull ? nil : converted(result) as T
    }

    func converted<T: _Persistable>(_ result: Value) -> T {
        var value = result
        if T._type.column.value == .int, case .double(let real) = result {
            value = Int64(exactly: real.rounded(.towardZero)).map(Value.int) ?? result
        } else if T._type.column.value == .double, case .decimal(let decimal) = result {
            value = .double(decimal.doubleValue)
        }
        guard let converted = T.converting(_Datum(value)) else { trapUnsuitableAggregate(_Datum(result), for: T.self) }
        return converted
    }

    func trapUnsuitableAggregate(_ result: _Datum, for type: Any.Type) -> Never {
        trap("The aggregate is \(result.summary), which is not a valid \(type). Ask for a type that holds it.")
    }
}

extension RealmCollection where Element: KeypathSortable {
    /// The least value of a property.
    public func min<T: _Persistable>(of keyPath: KeyPath<Element, T>) -> T? where T.PersistedType: MinMaxType {
        typed(aggregate(.min, of: KeyPathNames.path(of: keyPath)))
    }

    /// The greatest value of a property.
    public func max<T: _Persistable>(of keyPath: KeyPath<Element, T>) -> T? where T.PersistedType: MinMaxType {
        typed(aggregate(.max, of: KeyPathNames.path(of: keyPath)))
    }

    /// The sum of a property. It traps if that does not fit the property's type.
    public func sum<T: _Persistable>(of keyPath: KeyPath<Element, T>) -> T where T.PersistedType: AddableType {
        converted(aggregate(.sum, of: KeyPathNames.path(of: keyPath)))
    }

    /// The mean of a property, in the property's own type. For integers it is rounded towards zero.
    public func average<T: _Persistable>(of keyPath: KeyPath<Element, T>) -> T? where T.PersistedType: AddableType {
        typed(aggregate(.average, of: KeyPathNames.path(of: keyPath)))
    }

    /// The mean of a property, with its fraction.
    @_disfavoredOverload
    public func average<T: _Persistable>(of keyPath: KeyPath<Element, T>) -> Double?
    where T.PersistedType: AddableType {
        typed(aggregate(.average, of: KeyPathNames.path(of: keyPath)))
    }
}

extension RealmCollection where Element.PersistedType: MinMaxType {
    /// The least of the plain values.
    public func min() -> Element? { typed(aggregate(.min, of: PropertyPath())) }

    /// The greatest of the plain values.
    public func max() -> Element? { typed(aggregate(.max, of: PropertyPath())) }
}

extension RealmCollection where Element.PersistedType: AddableType {
    /// The sum of the plain values. It traps if that does not fit their type.
    public func sum() -> Element { converted(aggregate(.sum, of: PropertyPath())) }

    /// The mean of the plain values.
    public func average<T: _Persistable>() -> T? where T.PersistedType: AddableType {
        typed(aggregate(.average, of: PropertyPath()))
    }
}
