import ObjectDBCore

/// Where a collection's elements are. It is public only for the compiler's sake.
public struct _CollectionSource<Element: RealmCollectionValue> {
    @usableFromInline let managed: ManagedCollection?
    /// The elements, if there is no managed collection.
    @usableFromInline let unmanaged: [Element]

    init(_ managed: ManagedCollection?, or unmanaged: [Element] = []) {
        self.managed = managed
        self.unmanaged = unmanaged
    }

    @inlinable
    func element(at index: Int) -> Element? {
        guard let managed else { return unmanaged.indices.contains(index) ? unmanaged[index] : nil }
        return managed.datum(at: index).map(managed.element(from:))
    }

    @inlinable
    subscript(index: Int) -> Element {
        element(at: index) ?? missingElement(at: index)
    }

    @usableFromInline
    func missingElement(at index: Int) -> Element {
        guard let standIn = unmanaged.first?.asStandIn else { trapOutOfRange(index) }
        return standIn
    }

    func trapOutOfRange(_ index: Int) -> Never {
        managed?.trapOutOfRange(index)
        trap(
            "An unmanaged collection of \(Element.self) has \(unmanaged.count) elements, so index \(index) is out "
                + "of range.")
    }

    func requireManaged(to action: String) -> ManagedCollection {
        guard let managed else {
            trap("An unmanaged collection of \(Element.self) cannot \(action). Add its object to a Realm first.")
        }
        return managed
    }
}

/// Iterates a collection's members as they were when it was made.
public struct RLMIterator<Element: RealmCollectionValue>: IteratorProtocol {
    @usableFromInline var managed: ManagedCollection.Iterator?
    @usableFromInline var unmanaged: IndexingIterator<[Element]>
    /// Whether `Element` is the very class of the managed objects.
    @usableFromInline let yieldsObjects: Bool

    init(managed: ManagedCollection.Iterator?, unmanaged: IndexingIterator<[Element]>) {
        self.managed = managed
        self.unmanaged = unmanaged
        yieldsObjects = managed?.objectType == Element.self
    }

    @inlinable
    public mutating func next() -> Element? {
        if yieldsObjects, let object = managed?.nextObject() { return unsafeBitCast(object, to: Element.self) }
        guard let datum = managed?.next() else { return unmanaged.next() }
        if let element = Element._from(datum) { return element }
        return managed?.collection.element(from: datum)
    }
}
