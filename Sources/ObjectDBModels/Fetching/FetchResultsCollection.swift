import ObjectDBCore

/// The result of a batched fetch. While it lasts it holds the version that it was fetched from, so let go of it soon.
public struct FetchResultsCollection<Element: PersistentModel>: RandomAccessCollection {
    private final class Batch {
        var start: Int = 0
        var models: [Element] = []
    }

    private let fetch: Fetch<Element>
    private let hits: [Hit]
    private let batchSize: Int
    private let batch: Batch = Batch()
    /// Supplies the objects that are deleted before they are read.
    private let snapshot: StoreView

    init(_ fetch: Fetch<Element>, batchSize: Int) throws {
        let view = fetch.view
        let session = fetch.view.session
        self.fetch = fetch
        self.batchSize = batchSize
        // The write of a migration has no snapshot to come back to.
        hits = try session.isWriting ? fetch.hits().compactMap(fetch.model).map(Hit.model) : Array(fetch.hits())
        snapshot = try StoreView(view.store, borrowing: session.isWriting ? session : view.store.makeSession())
        if !session.isWriting { snapshot.session.permitRebasing() }
    }

    public var startIndex: Int { 0 }

    public var endIndex: Int { hits.count }

    public subscript(position: Int) -> Element {
        guard indices.contains(position) else { trap("Index \(position) is outside a fetch of \(count) objects.") }
        if !batch.models.indices.contains(position - batch.start) {
            batch.start = position - position % batchSize
            let wanted = hits[batch.start...].prefix(batchSize)
            let current = try? fetch.view.read { wanted.map(fetch.model) }
            batch.models = snapshot.session.store.reading {
                zip(wanted, current ?? wanted.map { _ in nil }).map { $1 ?? remains(of: $0) }
            }
        }
        return batch.models[position - batch.start]
    }

    private func remains(of hit: Hit) -> Element {
        let type = Element._modelClass
        let binding = snapshot[Element._modelClass]
        let model =
            switch hit {
            case .model(let model): model
            case .row(let row):
                binding.table.contains(row) ? snapshot.model(type, at: row, in: binding) : type.makeBlank()
            }
        if case .row = hit { model.state.leave() }
        return unsafeDowncast(model, to: Element.self)
    }
}
