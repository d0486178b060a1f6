import ObjectDB
import Synchronization
import TestSupport
import Testing

@testable import ObjectDBCore

@Suite struct SharedFlushTests {
    final class Note: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(indexed: true) var text: String
    }

    struct Oops: Error {}

    /// A file whose writers can be lined up, so that they are sure to share a flush.
    final class Desk: Sendable {
        let fixture: Fixture
        let database: Database

        init(patience: DispatchTimeInterval = .seconds(600)) throws {
            fixture = try Fixture(Note.self)
            _ = try fixture.open()
            database = try Database.open(.file(path: fixture.url.path), creating: false)
            database.writeQueue.update { database.writeQueue.patience = patience }
        }

        var ids: [Int] {
            get throws {
                let realm = try fixture.open()
                realm.refresh()
                return realm.objects(Note.self).map(\.id)
            }
        }

        func waitUntilInLine(_ count: Int) async throws {
            while database.writeQueue.update({ database.writeQueue.waiting.count }) < count {
                try await Task.sleep(for: .milliseconds(1))
            }
        }

        /// Runs each job on a thread of its own. Their first writes take their turns in this order, back to back.
        /// - Returns: Whether each job succeeded, and how many versions they made.
        func lineUp(_ jobs: (@Sendable (Realm) throws -> Void)...) async throws -> (successes: [Bool], versions: Int) {
            let gate = try Session(database: database)
            try gate.beginWrite { false }
            let before = database.latestVersion
            var tasks: [Task<Bool, Never>] = []
            for job in jobs {
                tasks.append(Task { (try? await onNewThread { try job(self.fixture.open()) }) != nil })
                try await waitUntilInLine(tasks.count)
            }
            gate.rollBack()
            var successes: [Bool] = []
            for task in tasks { successes.append(await task.value) }
            return (successes, Int(database.latestVersion - before))
        }
    }

    static func add(_ id: Int, text: String = "") -> @Sendable (Realm) throws -> Void {
        { realm in try realm.write { _ = realm.create(Note.self, value: [id, text]) } }
    }

    @Test func writesShareAFlushAndOneThatFailsHarmsNoOther() async throws {
        let desk = try Desk()
        let (successes, versions) = try await desk.lineUp(
            Self.add(1),
            { realm in
                try realm.write {
                    realm.objects(Note.self).first?.text = "lost"
                    realm.create(Note.self, value: [2])
                    throw Oops()
                }
            },
            Self.add(1),
            { realm in
                realm.beginWrite()
                realm.create(Note.self, value: [3, realm.objects(Note.self).filter("text == ''").count.description])
                try realm.commitWrite()
                #expect(realm.objects(Note.self).map(\.id) == [1, 3, 4])
            },
            Self.add(4))
        #expect(successes == [true, false, false, true, true])
        #expect(versions == 1)
        #expect(try desk.fixture.open().objects(Note.self).map(\.text) == ["", "1", ""])
        #expect(try Checker.faults(in: Session(database: desk.database)).isEmpty)
    }

    @Test func nothingThatIsNotOnDiskIsSeenOutsideAWrite() async throws {
        let desk = try Desk()
        _ = try await desk.lineUp(Self.add(1)) { realm in
            try realm.write {
                #expect(realm.objects(Note.self).count == 1)
                let outside = try Session(database: desk.database)
                #expect(outside.classes[0].count == 0)
            }
        }
    }

    @Test func whatAWriteHasSeenIsStillThereAfterItsRollback() async throws {
        let desk = try Desk()
        let (successes, _) = try await desk.lineUp(Self.add(1, text: "seen")) { realm in
            realm.beginWrite()
            let note = realm.objects(Note.self)[0]
            realm.cancelWrite()
            #expect(note.text == "seen")
        }
        #expect(successes == [true, true])
    }

    @Test func aWriteThatHasEndedDoesNotWaitForOneThatWaitsForIt() async throws {
        let desk = try Desk(patience: .milliseconds(200))
        let returned = DispatchSemaphore(value: 0)
        let (successes, _) = try await desk.lineUp(
            { realm in
                try Self.add(1)(realm)
                returned.signal()
            },
            { realm in
                try realm.write {
                    let first = realm.objects(Note.self)[0]
                    realm.create(Note.self, value: [2])
                    returned.wait()
                    first.text = "edited"
                }
            }, Self.add(3))
        #expect(successes == [true, true, true])
        #expect(try desk.fixture.open().objects(Note.self).map(\.text) == ["edited", "", ""])
    }

    @Test func aLargeWriteGoesOnAlone() async throws {
        let desk = try Desk()
        let (successes, versions) = try await desk.lineUp(
            Self.add(0),
            { realm in
                try realm.write {
                    realm.objects(Note.self)[0].text = "edited"
                    for keeps in [false, true] {
                        realm.beginWrite()
                        for id in 1...3 {
                            realm.create(Note.self, value: [id, String(repeating: "x", count: 2 << 20)])
                        }
                        if keeps { try realm.commitWrite() } else { realm.cancelWrite() }
                    }
                }
            }, Self.add(4))
        #expect(successes == [true, true, true])
        #expect(versions == 3)
        #expect(try desk.ids == [0, 1, 2, 3, 4])
        #expect(try Checker.faults(in: Session(database: desk.database)).isEmpty)
    }

    @Test func freezingOrObservingInAWriteWaitsForThoseBeforeIt() async throws {
        let desk = try Desk()
        let (successes, _) = try await desk.lineUp(
            Self.add(1),
            { realm in
                try realm.write {
                    realm.create(Note.self, value: [2])
                    #expect(realm.objects(Note.self).freeze().map(\.id) == [1])
                }
            }, Self.add(3),
            { realm in
                var heard: [Int] = []
                let token = try realm.write {
                    realm.objects(Note.self).observe { if case .initial(let notes) = $0 { heard = notes.map(\.id) } }
                }
                realm.refresh()
                token.invalidate()
                #expect(heard == [1, 2, 3])
            })
        #expect(successes == [true, true, true, true])
    }

    @Test func aFailedFlushFailsThemAll() async throws {
        await #expect(processExitsWith: .success) {
            let desk = try Desk()
            limitFileSize(to: fileSize(desk.fixture.url.path))
            let (successes, _) = try await desk.lineUp(
                { realm in
                    let note = Note(value: [1, String(repeating: "x", count: 500_000)])
                    defer { #expect(note.isInvalidated) }
                    try realm.write { realm.add(note) }
                }, SharedFlushTests.add(2),
                // It changes nothing, but only because of what it has seen.
                { realm in try realm.write { if realm.isEmpty { realm.create(Note.self, value: [1]) } } })
            #expect(successes == [false, false, false])
            limitFileSize(to: nil)
            #expect(try await desk.lineUp(SharedFlushTests.add(3), SharedFlushTests.add(4)).successes == [true, true])
            #expect(try desk.ids == [3, 4])
        }
    }

    @Test func aHiddenWriteHidesOnlyItself() async throws {
        let desk = try Desk()
        let (successes, _) = try await desk.lineUp(
            Self.add(1),
            { realm in
                var heard: [[Int]] = []
                let token = realm.objects(Note.self).observe {
                    if case .update(_, _, let new, _) = $0 { heard.append(new) }
                }
                realm.refresh()
                try realm.write(withoutNotifying: [token]) { _ = realm.create(Note.self, value: [2]) }
                try Self.add(4)(realm)
                realm.refresh()
                #expect(heard.flatMap(\.self) == [0, 2, 3])
            }, Self.add(3))
        #expect(successes == [true, true, true])
    }

    @Test @MainActor func theAsyncWritesOfOneRealmShareAFlushInOrder() async throws {
        let desk = try Desk()
        let realm = try desk.fixture.open()
        var heard: [Int] = []
        let token = realm.objects(Note.self).observe { if case .update(_, _, let new, _) = $0 { heard += new } }
        realm.refresh()
        let gate = try Session(database: desk.database)
        try gate.beginWrite { false }
        let before = desk.database.latestVersion
        let tasks = (0..<20).map { id in
            Task {
                try await realm.asyncWrite {
                    realm.create(Note.self, value: [id, "\(realm.objects(Note.self).count)"])
                    if id == 7 { throw Oops() }
                    if id == 19 { try realm.commitWrite(withoutNotifying: [token]) }
                }
            }
        }
        try await desk.waitUntilInLine(20)
        gate.rollBack()
        for task in tasks { try? await task.value }
        realm.refresh()
        #expect(realm.objects(Note.self).map(\.text) == (0..<19).map(String.init))
        #expect(heard == Array(0..<18))
        // Offers lapse on a busy main actor, and the batch then ends early.
        #expect(desk.database.latestVersion - before < 19)
    }

    @Test func commitsThatAllowGroupingShareAFlush() async throws {
        let desk = try Desk()
        let queue = DispatchQueue(label: "grouping")
        let before = desk.database.latestVersion
        try queue.sync {
            let realm = try Realm(configuration: desk.fixture.configuration, queue: queue)
            for id in 0..<10 {
                realm.beginWrite()
                realm.create(Note.self, value: [id])
                realm.commitAsyncWrite(allowGrouping: true)
            }
            #expect(realm.objects(Note.self).count == 10)
        }
        #expect(desk.database.latestVersion - before == 1)
    }

    @Test func manyFilesWithWaitingWritersNeedNoFreeWorker() async {
        await #expect(processExitsWith: .success) {
            let directory = try TemporaryDirectory()
            let files = (0..<100).map { directory.file("\($0)") }
            try await withThrowingTaskGroup(of: Void.self) { group in
                for (id, file) in (files + files + files).enumerated() {
                    group.addTask {
                        let realm = try await Realm.open(configuration: .init(fileURL: file, objectTypes: [Note.self]))
                        try await realm.asyncWrite { _ = realm.create(Note.self, value: [id]) }
                    }
                }
                try await group.waitForAll()
            }
            let realm = try await Realm.open(configuration: .init(fileURL: files[7], objectTypes: [Note.self]))
            #expect(realm.objects(Note.self).map(\.id).sorted() == [7, 107, 207])
        }
    }

    @Test func aWriteHeldAcrossAnAwaitOutlastsTasksThatBlockEveryThread() async {
        await #expect(processExitsWith: .success) {
            let fixture = try Fixture(Note.self)
            try await Task.detached {
                let realm = try await Realm.open(configuration: fixture.configuration)
                realm.beginWrite()
                realm.create(Note.self, value: [0])
                let others = (1...4 * ProcessInfo.processInfo.activeProcessorCount).map { id in
                    Task.detached { (try? SharedFlushTests.add(id)(fixture.open())) != nil }
                }
                try await Task.sleep(for: .milliseconds(300))
                try realm.commitWrite()
                var written = 1
                for other in others where await other.value { written += 1 }
                realm.refresh()
                #expect(realm.objects(Note.self).count == written)
            }.value
        }
    }
}
