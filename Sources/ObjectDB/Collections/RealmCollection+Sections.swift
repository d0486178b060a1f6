import ObjectDBCore

extension RealmCollection {
    /// Live sections, one for each value of a stored property, in the order of those values.
    public func sectioned<Key: _Persistable>(by keyPath: KeyPath<Element, Key>, ascending: Bool = true)
        -> SectionedResults<Key, Element> where Element: ObjectBase
    {
        let order = SortKey(KeyPathNames.path(of: keyPath), ascending: ascending)
        return sectioned(sortedBy: [order], isKeySorted: true) { $0[keyPath: keyPath] }
    }

    /// Live sections by a property, which may be computed. The descriptors order the elements, and so the sections.
    public func sectioned<Key: _Persistable>(by keyPath: KeyPath<Element, Key>, sortDescriptors: [SortDescriptor])
        -> SectionedResults<Key, Element> where Element: ObjectBase
    {
        sectioned(sortedBy: sortDescriptors.map(\.key)) { $0[keyPath: keyPath] }
    }

    /// Live sections by what `block` returns, which must depend only on what is stored.
    public func sectioned<Key: _Persistable>(by block: @escaping (Element) -> Key, sortDescriptors: [SortDescriptor])
        -> SectionedResults<Key, Element>
    {
        sectioned(sortedBy: sortDescriptors.map(\.key), key: block)
    }

    /// Live sections of plain values, in the order of the values.
    public func sectioned<Key: _Persistable>(by block: @escaping (Element) -> Key, ascending: Bool = true)
        -> SectionedResults<Key, Element> where Element.PersistedType: SortableType
    {
        sectioned(sortedBy: [SortKey(PropertyPath(), ascending: ascending)], key: block)
    }

    private func sectioned<Key: _Persistable>(
        sortedBy order: [SortKey], isKeySorted: Bool = false, key: @escaping (Element) -> Key
    ) -> SectionedResults<Key, Element> {
        guard !Key._type.column.isCollection else { trap("A \(Key.self) cannot be the key of a section.") }
        let sorted = results(to: "be sectioned") { selection throws(DatabaseError) in
            try selection.sorted(by: order)
        }
        return SectionedResults(Sectioning(sorted.collection, isKeySorted: isKeySorted, key: key))
    }
}
