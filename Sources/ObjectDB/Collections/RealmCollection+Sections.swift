import ObjectDBCore

extension RealmCollection {
    /// Live sections, one for each value of a property, in the order of those values.
    ///
    /// The property may be computed from one stored property, which then orders the elements and so the sections.
    public func sectioned<Key: _Persistable>(by keyPath: KeyPath<Element, Key>, ascending: Bool = true)
        -> SectionedResults<Key, Element> where Element: KeypathSortable
    {
        let source = KeyPathNames.source(of: keyPath)
        let order = SortKey(PropertyPath(source.names.map(PropertyPath.Step.property)), ascending: ascending)
        // A sample can come through a computed property unchanged by chance, and such a property seldom has a setter.
        let isStored = source.isUnchanged && keyPath is WritableKeyPath<Element, Key>
        return sectioned(sortedBy: [order], isKeySorted: isStored) { $0[keyPath: keyPath] }
    }

    /// Live sections by a property, which may be computed. The descriptors order the elements, and so the sections.
    public func sectioned<Key: _Persistable>(by keyPath: KeyPath<Element, Key>, sortDescriptors: [SortDescriptor])
        -> SectionedResults<Key, Element> where Element: KeypathSortable
    {
        sectioned(sortedBy: sortDescriptors.map(\.key)) { $0[keyPath: keyPath] }
    }

    /// Live sections by what `block` returns, which must depend only on what is stored.
    public func sectioned<Key: _Persistable>(by block: @escaping (Element) -> Key, sortDescriptors: [SortDescriptor])
        -> SectionedResults<Key, Element>
    {
        sectioned(sortedBy: sortDescriptors.map(\.key), key: block)
    }

    /// Live sections by what a trailing closure returns, which must depend only on what is stored.
    public func sectioned<Key: _Persistable>(
        sortDescriptors: [SortDescriptor], _ keyBlock: @escaping (Element) -> Key
    ) -> SectionedResults<Key, Element> {
        sectioned(by: keyBlock, sortDescriptors: sortDescriptors)
    }

    /// Live sections of plain values in the order of the values, or of objects in the order of their creation.
    @_disfavoredOverload
    public func sectioned<Key: _Persistable>(by block: @escaping (Element) -> Key, ascending: Bool = true)
        -> SectionedResults<Key, Element>
    {
        sectioned(sortedBy: [SortKey(PropertyPath(), ascending: ascending)], key: block)
    }

    private func sectioned<Key: _Persistable>(
        sortedBy order: [SortKey], isKeySorted: Bool = false, key: @escaping (Element) -> Key
    ) -> SectionedResults<Key, Element> {
        guard !Key._type.column.isCollection else { trap("A \(Key.self) cannot be the key of a section.") }
        let sorted = refined(by: .sort(order))._source.requireManaged(to: "be sectioned")
        return SectionedResults(Sectioning(sorted, isKeySorted: isKeySorted, key: key))
    }
}
