import ObjectDB
import TestSupport
import Testing

@Suite struct ThreadSafeTests {
    struct Job {
        @ThreadSafe var item: Depot.Item?
    }

    @Test func aMemberwiseInitializerTakesTheValue() throws {
        #expect(Job(item: try Depot.realm().item).item?.id == 0)
        #expect(Job().item == nil)
        #expect(ThreadSafe<Depot.Item>().wrappedValue == nil)
    }

    @Test(arguments: [false, true]) func aReadCatchesUpWithOneOnAnotherThread(readsInWrite: Bool) async throws {
        let fixture = try Depot.fixture()
        let realm = try fixture.open()
        let job = Job(item: realm.item)
        try await onNewThread {
            let realm = try fixture.open()
            try realm.write { (readsInWrite ? job.item : realm.item)?.stock = 7 }
            if !readsInWrite { _ = job.item }
        }
        #expect(job.item?.stock == 7)
    }

    @Test func aReadLeavesTheRealmAloneIfNoOneHasSeenMore() async throws {
        let fixture = try Depot.fixture()
        let realm = try fixture.open()
        let job = Job(item: realm.item)
        try await onNewThread { try Depot.restock(fixture.url) }
        #expect(job.item?.stock == 0)
    }
}
