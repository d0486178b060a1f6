import ObjectDB
import TestSupport
import Testing

@Suite struct ConcurrencyMisuseTests {
    /// Each raw value is part of the trap's message.
    enum Misuse: String, CaseIterable, Codable {
        case offActor = "belongs to the actor"
        case offQueue = "belongs to the queue"
        case openingOffQueue = "must be opened on that queue"
        case concurrentQueue = "concurrent queue"
        case changingFrozen = "is frozen, and cannot be changed"
        case writingFrozen = "frozen Realm cannot be written to"
        case autorefreshingFrozen = "cannot autorefresh"
        case readingInvalidatedFrozen = "frozen Realm was invalidated"
        case freezingUnmanaged = "unmanaged Item cannot be frozen"
        case freezingUncommitted = "in the write that created it"
        case readingInvalidated = "Check isInvalidated first"
        case iteratingInvalidated = "was being iterated"
        case resolvingTwice = "only once"
        case resolvingElsewhere = "on another file"
        case queueingInTask = "In a task, use asyncWrite"
        case queueingWithoutRunLoop = "run loop is not running"
        case flushingNestedWrite = "commitAsyncWrite cannot end it"

        func commit() async throws {
            let realm = try Depot.realm()
            let (item, configuration, queue) = (realm.item, realm.configuration, DispatchQueue(label: "shop"))
            func open(for queue: DispatchQueue) throws -> Realm {
                try Realm(configuration: configuration, queue: queue)
            }
            switch self {
            case .offActor:
                let keeper = try await Depot.Keeper(configuration)
                _ = await keeper.run { realm, _ in Smuggled(realm.item) }.value.stock
            case .offQueue: _ = try queue.sync { try open(for: queue).item }.stock
            case .openingOffQueue: _ = try open(for: queue)
            case .concurrentQueue:
                let concurrent = DispatchQueue(label: "wide", attributes: .concurrent)
                _ = try concurrent.sync { try open(for: concurrent) }
            case .changingFrozen: try realm.write { item.freeze().stock = 1 }
            case .writingFrozen: realm.freeze().beginWrite()
            case .autorefreshingFrozen: realm.freeze().autorefresh = true
            case .readingInvalidatedFrozen:
                let frozen = item.freeze()
                frozen.realm?.invalidate()
                _ = frozen.stock
            case .freezingUnmanaged: _ = Depot.Item().freeze()
            case .freezingUncommitted: try realm.write { _ = realm.create(Depot.Item.self, value: [1]).freeze() }
            case .readingInvalidated:
                realm.invalidate()
                _ = item.stock
            case .iteratingInvalidated:
                var iterator = realm.objects(Depot.Item.self).makeIterator()
                realm.invalidate()
                _ = iterator.next()
            case .resolvingTwice:
                let reference = ThreadSafeReference(to: item)
                _ = (realm.resolve(reference), realm.resolve(reference))
            case .resolvingElsewhere: _ = try Depot.realm().resolve(ThreadSafeReference(to: item))
            case .queueingInTask: realm.writeAsync {}
            case .queueingWithoutRunLoop: _ = try await onNewThread { try Depot.realm().writeAsync {} }
            case .flushingNestedWrite:
                try await MainActor.run {
                    let realm = try Depot.realm()
                    realm.beginWrite()
                    realm.beginWrite()
                    realm.commitAsyncWrite()
                }
            }
        }
    }

    @Test(arguments: Misuse.allCases) func traps(misuse: Misuse) async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) { [misuse] in
            try await misuse.commit()
        }
        #expect(trapMessage(result).contains(misuse.rawValue))
    }
}
