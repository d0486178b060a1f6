// A map is sorted and aggregated as the collection of its values is. See `RealmCollection` for each of these.

extension RealmKeyedCollection {
    /// The least value of the property called `property`.
    public func min<T: _Persistable>(ofProperty property: String) -> T? where T.PersistedType: MinMaxType {
        _values.min(ofProperty: property)
    }

    /// The greatest value of the property called `property`.
    public func max<T: _Persistable>(ofProperty property: String) -> T? where T.PersistedType: MinMaxType {
        _values.max(ofProperty: property)
    }

    /// The sum of the property called `property`.
    public func sum<T: _Persistable>(ofProperty property: String) -> T where T.PersistedType: AddableType {
        _values.sum(ofProperty: property)
    }

    /// The mean of the property called `property`.
    public func average<T: _Persistable>(ofProperty property: String) -> T? where T.PersistedType: AddableType {
        _values.average(ofProperty: property)
    }

    /// The value stored under `key`, untyped.
    public func value(forKey key: String) -> Any? { self[Key(_string: key)]?._datum.untyped }

    /// The value stored under `key`, as an object.
    @_disfavoredOverload
    public func value(forKey key: String) -> AnyObject? { object(forKey: Key(_string: key)) }

    /// The value stored under `key`, as an object.
    public func object(forKey key: Key) -> AnyObject? { self[key]?._datum.untyped.map { $0 as AnyObject } }

    /// The value stored under `key`, as an object. It is nil if the key is not a string.
    @_disfavoredOverload
    public func object(forKey key: AnyObject) -> AnyObject? {
        (key as? String).flatMap { object(forKey: Key(_string: $0)) }
    }

    /// What the untyped ``value(forKeyPath:)`` gives, as an object.
    @_disfavoredOverload
    public func value(forKeyPath keyPath: String) -> AnyObject? {
        let value: Any? = value(forKeyPath: keyPath)
        return value.map { $0 as AnyObject }
    }

    /// The value stored under a key or, for a path that starts with an operator such as `@sum`, that of all the values.
    ///
    /// A path that is not itself a key may go on into the object under its first part, as in `"hall.name"`.
    public func value(forKeyPath keyPath: String) -> Any? {
        if keyPath.hasPrefix("@") { return _values.value(forKeyPath: keyPath) }
        let parts = keyPath.split(separator: ".", maxSplits: 1).map(String.init)
        guard parts.count == 2, self[Key(_string: keyPath)] == nil else { return value(forKey: keyPath) }
        return (value(forKey: parts[0]) as? ObjectBase)?.value(forKeyPath: parts[1])
    }
}

extension RealmKeyedCollection where Value: KeypathSortable {
    /// Live results with the objects in the order of a property.
    public func sorted(byKeyPath keyPath: String, ascending: Bool = true) -> Results<Value> {
        _values.sorted(byKeyPath: keyPath, ascending: ascending)
    }

    /// Live results with the objects in the order of the descriptors.
    public func sorted<S: Sequence>(by sortDescriptors: S) -> Results<Value> where S.Element == SortDescriptor {
        _values.sorted(by: sortDescriptors)
    }
}

extension RealmKeyedCollection where Value: OptionalProtocol & KeypathSortable, Value.Wrapped: ObjectBase {
    /// Live results with the objects in the order of a property.
    public func sorted<T: _Persistable>(by keyPath: KeyPath<Value.Wrapped, T>, ascending: Bool = true) -> Results<Value>
    where T.PersistedType: SortableType {
        sorted(by: [SortDescriptor(keyPath: keyPath, ascending: ascending)])
    }

    /// The least value of a property.
    public func min<T: _Persistable>(of keyPath: KeyPath<Value.Wrapped, T>) -> T? where T.PersistedType: MinMaxType {
        min(ofProperty: KeyPathNames.dottedName(of: keyPath))
    }

    /// The greatest value of a property.
    public func max<T: _Persistable>(of keyPath: KeyPath<Value.Wrapped, T>) -> T? where T.PersistedType: MinMaxType {
        max(ofProperty: KeyPathNames.dottedName(of: keyPath))
    }

    /// The sum of a property.
    public func sum<T: _Persistable>(of keyPath: KeyPath<Value.Wrapped, T>) -> T where T.PersistedType: AddableType {
        sum(ofProperty: KeyPathNames.dottedName(of: keyPath))
    }

    /// The mean of a property, in the property's own type.
    public func average<T: _Persistable>(of keyPath: KeyPath<Value.Wrapped, T>) -> T?
    where T.PersistedType: AddableType {
        average(ofProperty: KeyPathNames.dottedName(of: keyPath))
    }
}

extension RealmKeyedCollection where Value.PersistedType: SortableType {
    /// Live results with the plain values in order.
    public func sorted(ascending: Bool = true) -> Results<Value> { _values.sorted(ascending: ascending) }
}

extension RealmKeyedCollection where Value.PersistedType: MinMaxType {
    /// The least of the plain values.
    public func min() -> Value? { _values.min() }

    /// The greatest of the plain values.
    public func max() -> Value? { _values.max() }
}

extension RealmKeyedCollection where Value.PersistedType: AddableType {
    /// The sum of the plain values.
    public func sum() -> Value { _values.sum() }

    /// The mean of the plain values.
    public func average<T: _Persistable>() -> T? where T.PersistedType: AddableType { _values.average() }
}
