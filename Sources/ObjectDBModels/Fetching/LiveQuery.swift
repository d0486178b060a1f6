import ObjectDBCore

/// A fetch that stays up to date, in place of SwiftUI's `@Query`. Use it where its context is used.
///
/// It follows unsaved changes and other contexts' saves. After a change it fetches again, when it is next read.
public final class LiveQuery<Element: PersistentModel>: Observable, SendableMetatype {
    /// The results at first, and again after each change to their class or a related one.
    ///
    /// A slow consumer gets only the latest.
    public struct Changes: AsyncSequence {
        public struct AsyncIterator: AsyncIteratorProtocol {
            fileprivate let query: LiveQuery
            fileprivate var wakeUps: AsyncStream<Void>.Iterator

            public mutating func next(isolation actor: isolated (any Actor)?) async -> [Element]? {
                await wakeUps.next(isolation: actor).map { query.results }
            }
        }

        fileprivate let query: LiveQuery

        public func makeAsyncIterator() -> AsyncIterator {
            AsyncIterator(query: query, wakeUps: query.listener.makeStream().makeAsyncIterator())
        }
    }

    /// What to fetch. Setting it counts as a change.
    public var descriptor: FetchDescriptor<Element> {
        didSet { listener.fire() }
    }
    /// Why the latest fetch failed, if it did. The results are then those of the one before.
    public private(set) var fetchError: (any Error)?
    /// The context whose objects the results are.
    public let modelContext: ModelContext
    private let listener: Listener = Listener(for: Element._modelClass)
    private let view: StoreView?
    private var fetched: (models: [Element], epoch: Int?) = ([], nil)

    /// Creates a query, which fetches nothing until it is read.
    public init(_ descriptor: FetchDescriptor<Element> = FetchDescriptor(), in context: ModelContext) {
        self.descriptor = descriptor
        modelContext = context
        view = try? context.view(for: Element._modelClass)
        view?.registry.add(listener)
        context.listeners = context.listeners.filter { !$0.isCancelled } + [listener]
    }

    deinit {
        listener.cancel()
    }

    /// The matches as things stand.
    public var results: [Element] {
        if view?.isBehind == true { try? view?.read {} }
        if listener.takeChange() || fetched.epoch != view?.epoch {
            do {
                fetched.models = try modelContext.fetch(descriptor)
                fetchError = nil
            } catch {
                Log.write(.error, "A LiveQuery of '\(Element.self)' could not fetch: \(error)")
                fetchError = error
            }
            fetched.epoch = view?.epoch
        }
        listener.signals.didRead(\Signals[0])
        return fetched.models
    }

    /// The results now and after each change, for a `for await` loop.
    public func changes() -> Changes { Changes(query: self) }
}
