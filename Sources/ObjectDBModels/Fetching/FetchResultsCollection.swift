import ObjectDBCore

/// The result of a batched fetch. While it lasts it holds the version that it was fetched from, so let go of it soon.
public struct FetchResultsCollection<Element>: RandomAccessCollection {
    private final class Batch {
        var start: Int = 0
        var elements: [Element] = []
    }

    public let endIndex: Int
    private let batchSize: Int
    private let load: (Range<Int>) -> [Element]
    private let batch: Batch = Batch()

    init(count: Int, batchSize: Int, load: @escaping (Range<Int>) -> [Element]) {
        (endIndex, self.batchSize, self.load) = (count, batchSize, load)
    }

    public var startIndex: Int { 0 }

    public subscript(position: Int) -> Element {
        guard indices.contains(position) else { trap("Index \(position) is outside a fetch of \(count) objects.") }
        if !batch.elements.indices.contains(position - batch.start) {
            batch.start = position - position % batchSize
            batch.elements = load(batch.start..<batch.start + Swift.min(batchSize, endIndex - batch.start))
        }
        return batch.elements[position - batch.start]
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
