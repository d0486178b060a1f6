import ObjectDBCore

/// A fetch that stays up to date, in place of SwiftUI's `@Query`. Use it where its context is used.
///
/// It follows unsaved changes and other contexts' saves, when it is next read. After a save it tests only the objects
/// that changed. While unsaved changes bear on its predicate or order, it runs the whole query.
///
/// ```swift
/// let query = LiveQuery(FetchDescriptor<Trip>(sortBy: [SortDescriptor(\.name)]), in: context)
/// for await trips in query.changes() {
///     print(trips.map(\.name))
/// }
/// ```
public final class LiveQuery<Element: PersistentModel>: Observable, SendableMetatype {
    /// The results at first, and again after each change to their class or a related one.
    ///
    /// A slow consumer gets only the latest.
    public struct Changes: AsyncSequence {
        /// Waits for each change, and then reads the results.
        public struct AsyncIterator: AsyncIteratorProtocol {
            fileprivate let query: LiveQuery
            fileprivate var wakeUps: AsyncStream<Void>.Iterator

            public mutating func next(isolation actor: isolated (any Actor)?) async -> [Element]? {
                await wakeUps.next(isolation: actor).map { query.results }
            }
        }

        fileprivate let query: LiveQuery

        public func makeAsyncIterator() -> AsyncIterator {
            let wakeUps = query.modelContext.lock.withLock { query.listener.makeStream() }
            return AsyncIterator(query: query, wakeUps: wakeUps.makeAsyncIterator())
        }
    }

    /// What to fetch. Setting it counts as a change.
    public var descriptor: FetchDescriptor<Element> {
        didSet { modelContext.lock.withLock { listener.fire(after: modelContext.lock) } }
    }
    /// Why the latest fetch failed, if it did. The results are then those of the one before.
    public private(set) var fetchError: (any Error)?
    /// The context whose objects the results are.
    public let modelContext: ModelContext
    private let listener: Listener
    private let view: StoreView?
    private var models: [Element]?
    /// Made at the second read, so that a query which is read once costs no more than a fetch.
    private(set) var upkeep: Upkeep<Element>?

    /// Creates a query, which fetches nothing until it is read.
    public init(_ descriptor: FetchDescriptor<Element> = FetchDescriptor(), in context: ModelContext) {
        self.descriptor = descriptor
        modelContext = context
        listener = Listener(for: Element._modelClass, in: context.contents.schema)
        view = context.lock.withLock { try? context.view(for: Element._modelClass) }
        context.lock.withLock { view?.listeners.append(listener) }
    }

    deinit {
        modelContext.lock.withLock {
            view?.listeners.removeAll { $0 === listener }
            upkeep?.end()
        }
    }

    /// The matches as things stand. Reading them counts as a fetch.
    public var results: [Element] {
        // Observers of what this brings in are told before the read is tracked.
        let outcome = modelContext.lock.withLock { Result { try modelContext.freshView(for: Element._modelClass) } }
        return modelContext.lock.withLock {
            guard listener.didRead() || (try? outcome.get()) == nil else { return models ?? [] }
            do {
                _ = try outcome.get()
                models = try modelContext.run(descriptor, answer)
                fetchError = nil
            } catch {
                fetchError = error
                modelContext.lock.afterwards {
                    Log.write(.error, "A LiveQuery of '\(Element.self)' could not fetch: \(error)")
                }
            }
            return models ?? []
        }
    }

    /// The results now and after each change, for a `for await` loop.
    public func changes() -> Changes { Changes(query: self) }

    private func answer(to fetch: Fetch<Element>) throws -> [Element] {
        if models != nil, let question = fetch.storedQuestion, !fetch.view.isMigrating {
            if upkeep?.question != question {
                upkeep.take()?.end()
                upkeep = try Upkeep(question, of: fetch)
            }
            if let upkeep { return upkeep.answer { models = [] } }
        }
        return fetch.loader.instances(of: try fetch.hits())
    }
}
