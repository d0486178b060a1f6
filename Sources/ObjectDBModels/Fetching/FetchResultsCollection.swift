import ObjectDBCore

/// The result of a batched fetch. While it lasts it holds the version that it was fetched from, so let go of it soon.
public struct FetchResultsCollection<Element: PersistentModel>: RandomAccessCollection {
    let batches: Batches<Element>

    public var startIndex: Int { 0 }

    public var endIndex: Int { batches.count }

    public subscript(position: Int) -> Element { batches[position] }
}

/// The result of a batched fetch of identifiers. It holds a version, as a ``FetchResultsCollection`` does.
public struct FetchIdentifiersCollection: RandomAccessCollection {
    let batches: Batches<PersistentIdentifier>

    public var startIndex: Int { 0 }

    public var endIndex: Int { batches.count }

    public subscript(position: Int) -> PersistentIdentifier { batches[position] }
}

/// Loads elements a batch at a time, and keeps the last batch.
final class Batches<Element> {
    let count: Int
    private let size: Int
    private let load: (Range<Int>) -> [Element]
    private var start: Int = 0
    private var elements: [Element] = []

    init(count: Int, size: Int, load: @escaping (Range<Int>) -> [Element]) {
        self.count = count
        self.size = size
        self.load = load
    }

    subscript(position: Int) -> Element {
        guard (0..<count).contains(position) else { trap("Index \(position) is outside a fetch of \(count) objects.") }
        if !elements.indices.contains(position - start) {
            start = position - position % size
            elements = load(start..<start + min(size, count - start))
        }
        return elements[position - start]
    }
}

/// The hits of a batched fetch, and the version that they were found in.
struct BatchSource<T: PersistentModel> {
    private let hits: [Hit]
    private let current: Loader<T>
    /// Supplies the objects that are deleted before they are read.
    private let original: Loader<T>

    /// Call it within the fetch's read.
    init(_ fetch: Fetch<T>) throws {
        let view = fetch.view
        current = fetch.loader
        // The write of a migration has no snapshot to come back to.
        hits = try view.isMigrating ? fetch.hits().map { .model(fetch.loader.instance(of: $0)) } : Array(fetch.hits())
        let session = view.isMigrating ? view.session : view.session.frozenCopy()
        if !view.isMigrating { session.permitRebasing() }
        original = Loader(in: try StoreView(view.store, of: nil, lock: view.lock, borrowing: session))
    }

    var count: Int { hits.count }

    func models(in range: Range<Int>) -> [T] {
        current.view.lock.withLock {
            current.view.followOwnSaves()
            return hits[range].map { hit in
                if let model = current.view.read({ current.model(for: hit) }) { return model }
                let remains = original.view.read { original.instance(of: hit) }
                remains._modelState.leave()
                return remains
            }
        }
    }

    func identifiers(in range: Range<Int>) -> [PersistentIdentifier] {
        current.view.lock.withLock { original.view.read { hits[range].map(original.identifier) } }
    }
}
