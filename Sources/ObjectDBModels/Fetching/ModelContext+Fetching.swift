import ObjectDBCore

extension ModelContext {
    /// The objects that match, in order.
    public func fetch<T>(_ descriptor: FetchDescriptor<T>) throws -> [T] {
        try run(descriptor) { fetch in try fetch.hits().compactMap(fetch.model) }
    }

    /// It makes no objects, unless the predicate has to be evaluated in memory.
    public func fetchCount<T>(_ descriptor: FetchDescriptor<T>) throws -> Int {
        try run(descriptor) { try $0.count() }
    }

    /// The identifiers of the objects that match, in order.
    public func fetchIdentifiers<T>(_ descriptor: FetchDescriptor<T>) throws -> [PersistentIdentifier] {
        try run(descriptor) { fetch in try fetch.hits().map(fetch.identifier) }
    }

    /// Fixes which objects match, and loads them a batch at a time as they are read.
    public func fetch<T>(_ descriptor: FetchDescriptor<T>, batchSize: Int) throws -> FetchResultsCollection<T> {
        Self.check(batchSize: batchSize)
        return try run(descriptor) { try FetchResultsCollection($0, batchSize: batchSize) }
    }

    /// Visits the objects that match at the call, with only a batch of them in memory at a time.
    ///
    /// It throws if the block leaves a batch with unsaved changes, which would keep their objects in memory, unless
    /// `allowEscapingMutations` is set. The block may save.
    public func enumerate<T>(
        _ descriptor: FetchDescriptor<T>, batchSize: Int = 5000, allowEscapingMutations: Bool = false,
        block: (T) throws -> Void
    ) throws {
        Self.check(batchSize: batchSize)
        var (fetch, hits): (Fetch<T>, Hits) = try run(descriptor) { ($0, try $0.hits()) }
        while true {
            let (batch, before): ([Hit], Int) = (hits.take(batchSize), changeCount)
            guard !batch.isEmpty else { return }
            for model in try SwiftDataError.translating({ try fetch.view.read { batch.compactMap(fetch.model) } }) {
                try block(model)
            }
            guard allowEscapingMutations || changeCount == before || !hasChanges else {
                throw SwiftDataError.modelValidationFailure.because(
                    "The block of enumerate left unsaved changes. Save in the block, or pass "
                        + "allowEscapingMutations: true.")
            }
        }
    }

    private func run<T, Result>(_ descriptor: FetchDescriptor<T>, _ body: (Fetch<T>) throws -> Result) throws -> Result
    {
        let view: StoreView = try view(for: T._modelClass)
        return try SwiftDataError.translating {
            try view.read { try body(Fetch(descriptor, in: view, pending: pending)) }
        }
    }

    private static func check(batchSize: Int) {
        if batchSize < 1 { trap("A batchSize must be at least 1, not \(batchSize).") }
    }
}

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

    fileprivate init(_ fetch: Fetch<Element>, batchSize: Int) throws {
        let (view, session): (StoreView, Session) = (fetch.view, fetch.view.session)
        self.fetch = fetch
        self.batchSize = batchSize
        // The write of a migration has no snapshot to come back to.
        hits = try session.isWriting ? fetch.hits().compactMap(fetch.model).map(Hit.model) : Array(fetch.hits())
        snapshot = try StoreView(view.store, borrowing: session.isWriting ? session : view.store.makeSession())
    }

    public var startIndex: Int { 0 }

    public var endIndex: Int { hits.count }

    public subscript(position: Int) -> Element {
        guard indices.contains(position) else { trap("Index \(position) is outside a fetch of \(count) objects.") }
        if !batch.models.indices.contains(position - batch.start) {
            batch.start = position - position % batchSize
            let wanted: ArraySlice<Hit> = hits[batch.start...].prefix(batchSize)
            let current: [Element?]? = try? fetch.view.read { wanted.map(fetch.model) }
            batch.models = zip(wanted, current ?? wanted.map { _ in nil }).map { $1 ?? remains(of: $0) }
        }
        return batch.models[position - batch.start]
    }

    private func remains(of hit: Hit) -> Element {
        let (type, binding): (_ModelClass, StoreView.Binding) = (Element._modelClass, snapshot[Element._modelClass])
        let model: AnyModel =
            switch hit {
            case .model(let model): model
            case .row(let row):
                binding.table.contains(row) ? snapshot.model(type, at: row, in: binding) : type.makeBlank()
            }
        if case .row = hit { model.state.leave() }
        return unsafeDowncast(model, to: Element.self)
    }
}
