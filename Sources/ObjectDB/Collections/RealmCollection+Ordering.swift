import ObjectDBCore

extension RealmCollection {
    /// Live results with at most `limit` elements, after skipping `offset`. Later filters and sorts see only those.
    public func limit(_ limit: Int, offset: Int = 0) -> Results<Element> {
        refined(by: .limit(limit, offset: offset))
    }

    /// Says how the query is answered: which index serves it, or that it scans. The wording may change.
    public func explain() -> String {
        let managed = _source.requireManaged(to: "explain a query")
        return managed.read { managed.selection.explain() }
    }
}

extension RealmCollection where Element: KeypathSortable {
    /// Live results in the order of a property, which may lie across links, as in `"owner.name"`.
    public func sorted(byKeyPath keyPath: String, ascending: Bool = true) -> Results<Element> {
        sorted(by: [SortDescriptor(keyPath: keyPath, ascending: ascending)])
    }

    /// Live results in the order of a property. Reading only their front does not sort the rest.
    public func sorted<T: _Persistable>(by keyPath: KeyPath<Element, T>, ascending: Bool = true) -> Results<Element>
    where T.PersistedType: SortableType {
        refined(by: .sort([SortKey(KeyPathNames.path(of: keyPath), ascending: ascending)]))
    }

    /// Live results in the order of a string, which may be that without case or the natural one.
    public func sorted<T: _Persistable>(
        by keyPath: KeyPath<Element, T>, ascending: Bool = true, stringOrder: SortDescriptor.StringOrder
    ) -> Results<Element> where T.PersistedType: _QueryString {
        sorted(by: [SortDescriptor(keyPath: keyPath, ascending: ascending, stringOrder: stringOrder)])
    }

    /// Live results in the order of a value that a query can name, as in `sorted(byValue: { $0.dogs.count })`.
    ///
    /// - Complexity: An aggregate is worked out for each element, even if only the first few are read.
    public func sorted<T: _Persistable>(byValue value: (Query<Element>) -> Query<T>, ascending: Bool = true)
        -> Results<Element> where T.PersistedType: SortableType
    {
        guard case .path(let path) = value(.element).term else {
            trap("A collection of \(Element.self) can be sorted by a property or an aggregate, but not by a condition.")
        }
        return refined(by: .sort([SortKey(PropertyPath(path.steps), ascending: ascending)]))
    }

    /// Live results in the order of the first descriptor, with the later ones breaking ties.
    public func sorted<S: Sequence>(by sortDescriptors: S) -> Results<Element> where S.Element == SortDescriptor {
        refined(by: .sort(sortDescriptors.map(\.key)))
    }

    /// Live results with the first object, in the current order, for each combination of these properties' values.
    public func distinct<S: Sequence>(by keyPaths: S) -> Results<Element> where S.Element == String {
        refined(by: .distinct(keyPaths.map(PropertyPath.init(dotted:))))
    }

    /// Live results with the first object, in the current order, for each combination of the values at `keyPaths`.
    public func distinct<S: Sequence>(by keyPaths: S) -> Results<Element> where S.Element == PartialKeyPath<Element> {
        refined(by: .distinct(keyPaths.map(KeyPathNames.path)))
    }
}

extension RealmCollection where Element.PersistedType: SortableType {
    /// Live results with the plain values in order.
    public func sorted(ascending: Bool = true) -> Results<Element> {
        refined(by: .sort([SortKey(PropertyPath(), ascending: ascending)]))
    }

    /// Live results with the first of each group of equal values.
    public func distinct() -> Results<Element> { refined(by: .distinct([PropertyPath()])) }
}

extension RealmCollection where Element.PersistedType: _QueryString {
    /// Live results with the strings in order, which may be that without case or the natural one.
    public func sorted(ascending: Bool = true, stringOrder: SortDescriptor.StringOrder) -> Results<Element> {
        refined(by: .sort([SortKey(PropertyPath(), ascending: ascending, collation: stringOrder.collation)]))
    }
}
