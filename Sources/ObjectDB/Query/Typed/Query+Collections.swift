import ObjectDBCore

// MARK: Lists, sets and linking objects

extension Query where T: RealmCollection {
    /// A property of any element.
    public subscript<V>(dynamicMember member: KeyPath<T.Element, V>) -> Query<V> where T.Element: ObjectBase {
        following(member)
    }

    /// The number of elements.
    public var count: Query<Int> { extended { $0.reduceCollection(by: .count) } }

    /// Whether any element equals the value.
    public func contains(_ value: T.Element) -> Query<Bool> { compared(.equal, to: value) }

    /// Whether any element is among these.
    public func containsAny<U: Sequence>(in collection: U) -> Query<Bool> where U.Element == T.Element {
        isAmong(collection)
    }

    /// Whether any element equals the value.
    public static func == (left: Query, right: T.Element) -> Query<Bool> { left.compared(.equal, to: right) }

    /// Whether any element differs from the value.
    public static func != (left: Query, right: T.Element) -> Query<Bool> { left.compared(.notEqual, to: right) }
}

extension Query where T: RealmCollection, T.Element.PersistedType: _QueryOrdered {
    /// Whether any element is less than the value.
    public static func < (left: Query, right: T.Element) -> Query<Bool> { left.compared(.less, to: right) }

    /// Whether any element is at most the value.
    public static func <= (left: Query, right: T.Element) -> Query<Bool> { left.compared(.lessOrEqual, to: right) }

    /// Whether any element is greater than the value.
    public static func > (left: Query, right: T.Element) -> Query<Bool> { left.compared(.greater, to: right) }

    /// Whether any element is at least the value.
    public static func >= (left: Query, right: T.Element) -> Query<Bool> { left.compared(.greaterOrEqual, to: right) }
}

extension Query where T: RealmCollection, T.Element.PersistedType: _QueryNumeric {
    /// The least element.
    public var min: Query<T.Element> { aggregated(.min) }

    /// The greatest element.
    public var max: Query<T.Element> { aggregated(.max) }

    /// The sum of the elements.
    public var sum: Query<T.Element> { aggregated(.sum) }

    /// The mean of the elements.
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
    /// The least value in the collection.
    public var min: Query { aggregatedAlongPath(.min) }

    /// The greatest value in the collection.
    public var max: Query { aggregatedAlongPath(.max) }

    /// The sum over the collection.
    public var sum: Query { aggregatedAlongPath(.sum) }

    /// The mean over the collection.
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

    /// The number of entries.
    public var count: Query<Int> { extended { $0.reduceCollection(by: .count) } }

    /// Whether any value equals this one.
    public func contains(_ value: T.Value) -> Query<Bool> { compared(.equal, to: value) }

    /// Whether any value is among these.
    public func containsAny<U: Sequence>(in collection: U) -> Query<Bool> where U.Element == T.Value {
        isAmong(collection)
    }
}

extension Query where T: RealmKeyedCollection, T.Value.PersistedType: _QueryNumeric {
    /// The least value.
    public var min: Query<T.Value> { aggregated(.min) }

    /// The greatest value.
    public var max: Query<T.Value> { aggregated(.max) }

    /// The sum of the values.
    public var sum: Query<T.Value> { aggregated(.sum) }

    /// The mean of the values.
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
        let least: Query<Bound> = aggregated(.min)
        let greatest: Query<Bound> = aggregated(.max)
        return least.compared(.greaterOrEqual, to: lower) && greatest.compared(relation, to: upper)
    }
}
