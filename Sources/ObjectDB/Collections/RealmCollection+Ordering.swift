import ObjectDBCore

extension RealmCollection {
    /// Live results with at most `limit` elements, after skipping `offset`. Later filters and sorts see only those.
    public func limit(_ limit: Int, offset: Int = 0) -> Results<Element> {
        results(to: "be limited") { $0.limited(to: limit, offset: offset) }
    }

    /// Says how the query is answered: which index serves it, or that it scans. The wording may change.
    public func explain() -> String {
        let managed = _source.requireManaged(to: "explain a query")
        return managed.read { managed.selection.explain() }
    }

    func results(to action: String, _ narrow: (Selection) throws(DatabaseError) -> Selection) -> Results<Element> {
        Results(_source.requireManaged(to: action).narrowed(narrow))
    }

    fileprivate func sorted(keys: [SortKey]) -> Results<Element> {
        results(to: "be sorted") { selection throws(DatabaseError) in try selection.sorted(by: keys) }
    }

    fileprivate func distinct(paths: [PropertyPath]) -> Results<Element> {
        results(to: "drop duplicates") { selection throws(DatabaseError) in try selection.distinct(by: paths) }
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
        sorted(keys: [SortKey(KeyPathNames.path(of: keyPath), ascending: ascending)])
    }

    /// Live results in the order of the first descriptor, with the later ones breaking ties.
    public func sorted<S: Sequence>(by sortDescriptors: S) -> Results<Element> where S.Element == SortDescriptor {
        sorted(keys: sortDescriptors.map(\.key))
    }

    /// Live results with the first object, in the current order, for each combination of these properties' values.
    public func distinct<S: Sequence>(by keyPaths: S) -> Results<Element> where S.Element == String {
        distinct(paths: keyPaths.map(PropertyPath.init(dotted:)))
    }

    /// Live results with the first object, in the current order, for each combination of the values at `keyPaths`.
    public func distinct<S: Sequence>(by keyPaths: S) -> Results<Element> where S.Element == PartialKeyPath<Element> {
        distinct(paths: keyPaths.map(KeyPathNames.path))
    }
}

extension RealmCollection where Element.PersistedType: SortableType {
    /// Live results with the plain values in order.
    public func sorted(ascending: Bool = true) -> Results<Element> {
        sorted(keys: [SortKey(PropertyPath(), ascending: ascending)])
    }

    /// Live results with the first of each group of equal values.
    public func distinct() -> Results<Element> { distinct(paths: [PropertyPath()]) }
}
