import ObjectDBCore

// MARK: Lists, sets and linking objects

extension Query where T: RealmCollection {
    /// A property of any element.
    public subscript<V>(dynamicMember member: KeyPath<T.Element, V>) -> Query<V> where T.Element: ObjectBase {
        following(member)
    }

    public var count: Query<Int> { extended { $0.reduceCollection(by: .count) } }

    public func contains(_ value: T.Element) -> Query<Bool> { compared(.equal, to: value) }

    public func containsAny<U: Sequence>(in collection: U) -> Query<Bool> where U.Element == T.Element {
        isAmong(collection)
    }

    /// Whether any element equals the value.
    public static func == (left: Query, right: T.Element) -> Query<Bool> { left.compared(.equal, to: right) }

    /// Whether any element differs from the value.
    public static func != (left: Query, right: T.Element) -> Query<Bool> { left.compared(.notEqual, to: right) }
}

extension Query where T: RealmCollection, T.Element.PersistedType: _QueryOrdered {
    public static func < (left: Query, right: T.Element) -> Query<Bool> { left.compared(.less, to: right) }

    public static func <= (left: Query, right: T.Element) -> Query<Bool> { left.compared(.lessOrEqual, to: right) }

    public static func > (left: Query, right: T.Element) -> Query<Bool> { left.compared(.greater, to: right) }

    public static func >= (left: Query, right: T.Element) -> Query<Bool> { left.compared(.greaterOrEqual, to: right) }
}

extension Query where T: RealmCollection, T.Element.PersistedType: _QueryNumeric {
    public var min: Query<T.Element> { aggregated(.min) }

    public var max: Query<T.Element> { aggregated(.max) }

    public var sum: Query<T.Element> { aggregated(.sum) }

    public var avg: Query<T.Element> { aggregated(.average) }
}

extension Query where T: RealmCollection, T.Element: Comparable {
    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: Range<T.Element>) -> Query<Bool> { spans(range.lowerBound, .less, range.upperBound) }

    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: ClosedRange<T.Element>) -> Query<Bool> {
        spans(range.lowerBound, .lessOrEqual, range.upperBound)
    }
}

extension Query where T: RealmCollection, T.Element: OptionalProtocol, T.Element.Wrapped: Comparable {
    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: Range<T.Element.Wrapped>) -> Query<Bool> {
        spans(range.lowerBound, .less, range.upperBound)
    }

    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: ClosedRange<T.Element.Wrapped>) -> Query<Bool> {
        spans(range.lowerBound, .lessOrEqual, range.upperBound)
    }
}

/// Aggregates of a property over the collection that leads to it, as in `$0.items.price.sum`.
extension Query where T: _Persistable, T.PersistedType: _QueryNumeric {
    public var min: Query { aggregatedAlongPath(.min) }

    public var max: Query { aggregatedAlongPath(.max) }

    public var sum: Query { aggregatedAlongPath(.sum) }

    public var avg: Query { aggregatedAlongPath(.average) }

    private func aggregatedAlongPath(_ kind: Aggregate) -> Query { extended { $0.reduceAllCollections(by: kind) } }
}

// MARK: Maps

extension Query where T: RealmKeyedCollection {
    /// The value for the key, or nil if there is none.
    public subscript(member: T.Key) -> Query<T.Value> { extended { $0.reduceCollection(by: .key(member._string)) } }

    /// Any of the keys.
    public var keys: Query<String> { extended { $0.viewCollection(through: .keys) } }

    /// Any of the values.
    public var values: Query<T.Value> { extended { $0.viewCollection(through: .values) } }

    public var count: Query<Int> { extended { $0.reduceCollection(by: .count) } }

    public func contains(_ value: T.Value) -> Query<Bool> { compared(.equal, to: value) }

    public func containsAny<U: Sequence>(in collection: U) -> Query<Bool> where U.Element == T.Value {
        isAmong(collection)
    }
}

extension Query where T: RealmKeyedCollection, T.Value.PersistedType: _QueryNumeric {
    public var min: Query<T.Value> { aggregated(.min) }

    public var max: Query<T.Value> { aggregated(.max) }

    public var sum: Query<T.Value> { aggregated(.sum) }

    public var avg: Query<T.Value> { aggregated(.average) }
}

extension Query where T: RealmKeyedCollection, T.Value: Comparable {
    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: Range<T.Value>) -> Query<Bool> { spans(range.lowerBound, .less, range.upperBound) }

    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: ClosedRange<T.Value>) -> Query<Bool> {
        spans(range.lowerBound, .lessOrEqual, range.upperBound)
    }
}

extension Query where T: RealmKeyedCollection, T.Value: OptionalProtocol, T.Value.Wrapped: Comparable {
    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: Range<T.Value.Wrapped>) -> Query<Bool> {
        spans(range.lowerBound, .less, range.upperBound)
    }

    /// Whether the least and the greatest value both lie in the range.
    public func contains(_ range: ClosedRange<T.Value.Wrapped>) -> Query<Bool> {
        spans(range.lowerBound, .lessOrEqual, range.upperBound)
    }
}

extension Query {
    fileprivate func aggregated<V>(_ kind: Aggregate) -> Query<V> {
        extended { $0.reduceCollection(by: .aggregate(kind)) }
    }

    fileprivate func spans<Bound>(_ lower: Bound, _ relation: Comparison.Operator, _ upper: Bound) -> Query<Bool> {
        let (least, greatest): (Query<Bound>, Query<Bound>) = (aggregated(.min), aggregated(.max))
        return least.compared(.greaterOrEqual, to: lower) && greatest.compared(relation, to: upper)
    }
}
