import TestSupport
import Testing

@testable import ObjectDB

@Suite struct FrozenLaneTests {
    final class Shelf: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var name: String
        @Persisted var next: Shelf?
        @Persisted var sizes: List<Int>
        @Persisted var extra: AnyRealmValue
        @Persisted(originProperty: "next") var before: LinkingObjects<Shelf>
    }

    private func frozenShelves() throws -> Realm {
        let realm = try makeRealm(Shelf.self)
        try realm.write {
            var next: Shelf?
            for id in 0..<600 {
                next = realm.create(
                    Shelf.self, value: ["id": id, "name": "s\(id)", "sizes": [id, 1], "next": next as Any])
                next?.extra = .int(id)
            }
        }
        let frozen = realm.freeze()
        try realm.write { realm.deleteAll() }
        return frozen
    }

    @Test func threadsReadAFrozenRealmWhileAnotherHasItsLock() async throws {
        let realm = try frozenShelves()
        let odd = realm.objects(Shelf.self).where { $0.id >= 100 }.sorted(by: \.id, ascending: false)
        let shared = Smuggled((realm, odd, odd[0]))
        realm.instance.lanes?.open()
        try await onNewThread {
            let (realm, shelves, first) = shared.value
            let read: () -> Void = {
                #expect(shelves.count == 500)
                #expect(shelves.map(\.name) == (100..<600).reversed().map { "s\($0)" })
                #expect(shelves.reduce(0) { $0 + $1.sizes[0] } == shelves.sum(of: \.id))
                #expect(first.next?.before.first == first)
                #expect(first.extra == .int(599))
                #expect(realm.object(ofType: Shelf.self, forPrimaryKey: 599)?.isSameObject(as: first) == true)
                #expect(realm.object(ofType: Shelf.self, forPrimaryKey: 600) == nil)
            }
            // A thread's first reads set up its lane, under the lock.
            read()
            let (isHeld, isDone) = (DispatchSemaphore(value: 0), DispatchSemaphore(value: 0))
            Thread {
                shared.value.0.instance.frozenLock?.withLock {
                    isHeld.signal()
                    isDone.wait()
                }
            }.start()
            isHeld.wait()
            defer { isDone.signal() }
            #expect(shelves.last?.name == "s100")
            #expect(Array(shelves).map(\.sizes.count) == Array(repeating: 2, count: 500))
            #expect(first.next?.next?.name == "s597")
            #expect(realm.object(ofType: Shelf.self, forPrimaryKey: 7)?.name == "s7")
        }
    }

    @Test func manyThreadsGetTheSameAnswers() async throws {
        let shared = Smuggled(try frozenShelves().objects(Shelf.self))
        try await withThrowingTaskGroup(of: Void.self) { group in
            for start in 0..<8 {
                group.addTask {
                    try await onNewThread {
                        let shelves = shared.value.where { $0.id >= start }.sorted(by: \.id)
                        #expect(shelves.map { $0.sizes[0] } == Array(start..<600))
                        #expect(shared.value.compactMap(\.next?.id) == Array(0..<599))
                    }
                }
            }
            try await group.waitForAll()
        }
    }

    @Test func invalidatingClosesTheLanes() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let realm = try FrozenLaneTests().frozenShelves()
            realm.instance.lanes?.open()
            let shelf = realm.objects(Shelf.self)[0]
            realm.invalidate()
            _ = shelf.name
        }
        #expect(trapMessage(result).contains("invalidated"))
    }
}
