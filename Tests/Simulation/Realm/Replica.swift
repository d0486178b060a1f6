import ObjectDB

/// An observer of a collection, whatever its elements are.
protocol AnyReplica: AnyObject {
    var token: NotificationToken? { get }

    /// Call when the observer should have heard of everything up to `items`.
    func check(against items: Items)

    /// Takes in a write that the observer is not to hear of, as a table view would that made the change itself.
    func skip(to items: Items)
}

/// An array that follows a collection by its notifications alone.
final class Replica<Element: Equatable>: AnyReplica {
    private(set) var token: NotificationToken?
    /// Nil until the first notification.
    private var elements: [Element]?
    private let expected: (Items) -> [Element]
    private let trace: Trace

    /// - Parameter expected: What the collection holds according to the model.
    init<Observed: RealmCollection>(
        of collection: Observed, reading read: @escaping (Observed.Element) -> Element, trace: Trace,
        expected: @escaping (Items) -> [Element]
    ) {
        self.expected = expected
        self.trace = trace
        token = collection.observe { [unowned self] change in
            switch change {
            case .initial(let collection): elements = collection.isInvalidated ? [] : collection.map(read)
            case .update(let collection, let deletions, let insertions, let modifications):
                trace.note(
                    "hear of \(deletions.count) deleted, \(insertions.count) inserted, modified \(modifications)")
                replay(deletions, insertions, modifications, onto: collection.isInvalidated ? [] : collection.map(read))
            case .error(let error): trace.fail("An observer was given an error: \(error)")
            }
        }
    }

    deinit {
        token?.invalidate()
    }

    func check(against items: Items) {
        trace.expect(elements, toBe: expected(items), "What an observer has heard")
        trace.expect(token?.brokenInvariant(), toBe: nil, "The fault in an observer's ranked lists")
    }

    func skip(to items: Items) {
        elements = expected(items)
    }

    private func replay(_ deletions: [Int], _ insertions: [Int], _ modifications: [Int], onto current: [Element]) {
        guard var known: [Element?] = elements else { trace.fail("An update came before the first contents.") }
        trace.expect(known.count - deletions.count + insertions.count, toBe: current.count, "The count after an update")
        for index in modifications { known[index] = nil }
        for index in deletions.reversed() { known.remove(at: index) }
        for index in insertions { known.insert(nil, at: index) }
        elements = zip(known, current).map { $0 ?? $1 }
        trace.expect(elements, toBe: current, "An update, replayed")
    }
}
