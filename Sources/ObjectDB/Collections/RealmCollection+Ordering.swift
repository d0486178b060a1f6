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

// Sorts are stable, so the order so far breaks their ties. Strings sort by their UTF-8 bytes, and nil comes first.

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
