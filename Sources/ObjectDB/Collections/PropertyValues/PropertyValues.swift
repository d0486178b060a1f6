import ObjectDBCore

extension RealmCollection where Element: ObjectBase {
    /// The values of some properties of each object, as a lazy sequence of tuples.
    ///
    /// It reads the columns a batch of rows at a time and makes no objects, so it is several times as quick as a loop over
    /// the objects. A key path that leads to or through a link or a collection works too, but does make objects.
    ///
    /// A loop goes through the members that there were when it began, skips those that have been deleted since, and always
    /// gets current values. An unmanaged collection is read at once.
    public func values<each Value: _Persistable>(of keyPaths: repeat KeyPath<Element, each Value>)
        -> PropertyValues<(repeat each Value)>
    {
        guard let collection = _source.managed else {
            return PropertyValues(source: .unmanaged(_source.unmanaged.map { (repeat $0[keyPath: each keyPaths]) }))
        }
        var fields: [TupleField] = []
        for keyPath in repeat each keyPaths { fields.append(TupleField(keyPath, after: fields.last)) }
        precondition((fields.last?.end ?? 0) == MemoryLayout<(repeat each Value)>.size)
        return PropertyValues(source: .managed(collection, fields))
    }

    /// The values of one property of each object, as a lazy sequence. It is read as the tuples of several are.
    public func values<Value: _Persistable>(of keyPath: KeyPath<Element, Value>) -> PropertyValues<Value> {
        guard let collection = _source.managed else {
            return PropertyValues(source: .unmanaged(_source.unmanaged.map { $0[keyPath: keyPath] }))
        }
        return PropertyValues(source: .managed(collection, [TupleField(keyPath, after: nil)]))
    }
}

/// The values of some properties of each object, as ``RealmCollection/values(of:)`` returns them.
///
/// It is confined as its collection is, and as live.
///
/// ```swift
/// for (name, age) in realm.objects(Dog.self).values(of: \.name, \.age) {
///     print(name, age)
/// }
/// ```
public struct PropertyValues<Element>: LazySequenceProtocol {
    /// Goes through the values. Copies of one over a managed collection share their position.
    public struct Iterator: IteratorProtocol {
        @usableFromInline let reader: TupleReader<Element>?
        /// The same, for calling at every step without a retain.
        @usableFromInline let borrowedReader: Unmanaged<TupleReader<Element>>?
        @usableFromInline var unmanaged: IndexingIterator<[Element]>

        fileprivate init(reader: TupleReader<Element>? = nil, unmanaged: [Element] = []) {
            self.reader = reader
            borrowedReader = reader.map(Unmanaged.passUnretained)
            self.unmanaged = unmanaged.makeIterator()
        }

        @inlinable @inline(__always)
        public mutating func next() -> Element? {
            defer { withExtendedLifetime(reader) {} }
            guard let borrowedReader else { return unmanaged.next() }
            return borrowedReader._withUnsafeGuaranteedRef { $0.next() }
        }
    }

    enum Source {
        case managed(ManagedCollection, [TupleField])
        case unmanaged([Element])
    }

    let source: Source

    /// Goes through the members that there are now.
    public func makeIterator() -> Iterator {
        switch source {
        case .managed(let collection, let fields):
            Iterator(reader: TupleReader(RowBatches(of: collection), fields: fields))
        case .unmanaged(let tuples): Iterator(unmanaged: tuples)
        }
    }
}
