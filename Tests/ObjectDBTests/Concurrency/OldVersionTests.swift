import ObjectDB
import Synchronization
import TestSupport
import Testing

/// Readers that stay on a version while others commit.
@Suite struct OldVersionTests {
    final class Dial: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(indexed: true) var reading: Int
        @Persisted var label: String
        @Persisted var marks: List<Int>
    }

    final class Flag: Sendable {
        let value = Atomic(false)
    }

    static let count = 1500

    static func label(_ id: Int) -> String { String(repeating: "\(id) ", count: id % 50 == 0 ? 2000 : 2) }

    static func fill(_ fixture: Fixture) throws -> Realm {
        let realm = try fixture.open()
        try realm.write {
            for id in 0..<count {
                realm.create(Dial.self, value: [id, id, label(id), Array(0..<(id == 0 ? 3000 : 2))])
            }
        }
        return realm
    }

    /// Small commits that edit, add and delete all over the table.
    static func churn(_ realm: Realm, commits: Int, seed: UInt64 = 1) throws {
        var random = SeededRandom(seed: seed)
        for commit in 0..<commits {
            try realm.write {
                let dial = realm.object(ofType: Dial.self, forPrimaryKey: random.int(below: count))
                switch commit % 5 {
                case 0: dial?.reading = -commit
                case 1: dial?.label = "new"
                case 2: realm.object(ofType: Dial.self, forPrimaryKey: 0)?.marks.insert(-1, at: random.int(below: 3000))
                case 3: if let dial, dial.id != 0 { realm.delete(dial) }
                default: realm.create(Dial.self, value: [count + commit, 5], update: .modified)
                }
            }
        }
    }

    static func expectFirstVersion(in realm: Realm, at location: SourceLocation = #_sourceLocation) {
        let dials = realm.objects(Dial.self)
        #expect(dials.map(\.reading) == Array(0..<count), sourceLocation: location)
        #expect(dials.allSatisfy { $0.label == label($0.id) }, sourceLocation: location)
        #expect(dials.where { $0.reading < 10 }.map(\.id) == Array(0..<10), sourceLocation: location)
        #expect(realm.object(ofType: Dial.self, forPrimaryKey: count + 4) == nil, sourceLocation: location)
        #expect(Array(dials[0].marks) == Array(0..<3000), sourceLocation: location)
    }

    @Test func aFrozenRealmKeepsItsVersionAndNotItsPages() throws {
        let fixture = try Fixture(Dial.self)
        let realm = try Self.fill(fixture)
        let frozen = realm.freeze()
        Self.expectFirstVersion(in: frozen)
        let before = fileSize(fixture.url.path)
        try Self.churn(realm, commits: 600)
        #expect(fileSize(fixture.url.path) - before < 5 << 20)
        Self.expectFirstVersion(in: frozen)

        let copy = fixture.directory.file("copy")
        try frozen.writeCopy(toFile: copy)
        Self.expectFirstVersion(in: try Realm(configuration: .init(fileURL: copy, objectTypes: [Dial.self])))
    }

    @Test func anIdleRealmKeepsItsVersionWhileAnotherProcessWrites() async throws {
        let fixture = try Fixture(Dial.self)
        let realm = try Self.fill(fixture)
        let before = fileSize(fixture.url.path)
        await #expect(processExitsWith: .success) { [url = fixture.url as URL] in
            let realm = try await Realm.open(configuration: .init(fileURL: url, objectTypes: [Dial.self]))
            try OldVersionTests.churn(realm, commits: 1000)
        }
        // Without rebasing it is over 25 MB.
        #expect(fileSize(fixture.url.path) - before < 15 << 20)
        Self.expectFirstVersion(in: realm)
        Self.expectFirstVersion(in: realm.freeze())
        try realm.write { _ = realm.create(Dial.self, value: [-1]) }
        #expect(realm.object(ofType: Dial.self, forPrimaryKey: Self.count + 4) != nil)
    }

    @Test func readersInTheMiddleOfReadingSeeOnlyTheirVersion() async throws {
        let fixture = try Fixture(Dial.self)
        let frozen = Smuggled(try Self.fill(fixture).freeze())
        let started = DispatchGroup()
        let isDone = Flag()
        started.enter()
        try await withThrowingTaskGroup(of: Void.self) { group in
            group.addTask {
                try await onNewThread {
                    let live = try fixture.open()
                    started.leave()
                    repeat { Self.expectFirstVersion(in: live) } while !isDone.value.load(ordering: .relaxed)
                }
            }
            group.addTask {
                try await onNewThread {
                    repeat { Self.expectFirstVersion(in: frozen.value) } while !isDone.value.load(ordering: .relaxed)
                }
            }
            group.addTask {
                try await onNewThread {
                    defer { isDone.value.store(true, ordering: .relaxed) }
                    started.wait()
                    try Self.churn(fixture.open(), commits: 500)
                }
            }
            try await group.waitForAll()
        }
    }

    @Test func manyVersionsEachKeepTheirOwnValues() throws {
        let fixture = try Fixture(Dial.self)
        let realm = try fixture.open()
        let dial = try realm.write { realm.create(Dial.self, value: [0]) }
        var kept: [Dial] = []
        for reading in 0..<400 {
            try realm.write { dial.reading = reading }
            if reading % 7 == 0 { kept.append(dial.freeze()) }
        }
        #expect(kept.map(\.reading) == Array(stride(from: 0, to: 400, by: 7)))
        #expect(fileSize(fixture.url.path) < 4 << 20)
    }
}
