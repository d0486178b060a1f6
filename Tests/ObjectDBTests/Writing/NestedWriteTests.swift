import ObjectDB
import TestSupport
import Testing

@Suite struct NestedWriteTests {
    final class Tag: EmbeddedObject {
        @Persisted var text: String
    }

    final class Box: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(indexed: true) var size: Int
        @Persisted(unique: true) var code: String?
        @Persisted var note: String
        @Persisted var numbers: List<Int>
        @Persisted var tag: Tag?
        @Persisted(onDelete: .deny) var lid: Box?
    }

    struct Oops: Error {}

    private func ids(_ realm: Realm) -> [Int] { realm.objects(Box.self).map(\.id) }

    @Test func anInnerWriteJoinsTheOuterOne() throws {
        let realm = try makeRealm(Box.self)
        try realm.write {
            realm.create(Box.self, value: [1])
            let id = try realm.write { realm.create(Box.self, value: [2]).id }
            #expect(id == 2)
            #expect(realm.isInWriteTransaction)
            #expect(ids(realm.freeze()).isEmpty)
        }
        #expect(ids(realm.freeze()) == [1, 2])
    }

    @Test func anOuterRollbackUndoesAnInnerCommit() throws {
        let realm = try makeRealm(Box.self)
        realm.beginWrite()
        let inner = try realm.write { realm.create(Box.self, value: [1]) }
        realm.cancelWrite()
        #expect(inner.isInvalidated)
        #expect(realm.isEmpty)
    }

    @Test func anInnerThrowUndoesOnlyItsOwnChanges() throws {
        let realm = try makeRealm(Box.self)
        let long = String(repeating: "x", count: 10000)
        let stored = try realm.write { realm.create(Box.self, value: ["id": 1, "note": long, "tag": ["old"]]) }
        try realm.write {
            let outer = realm.create(Box.self, value: ["id": 2, "size": 5, "numbers": Array(0..<2000)])
            let small = realm.objects(Box.self).where { $0.size == 5 }
            var added: Box?
            _ = try? realm.write {
                added = realm.create(Box.self, value: ["id": 3, "size": 5])
                outer.size = 6
                outer.numbers.removeFirst(1500)
                realm.delete(stored)
                #expect(small.map(\.id) == [3])
                throw Oops()
            }
            #expect(added?.isInvalidated == true)
            #expect(small.map(\.id) == [2])
            #expect(Array(outer.numbers) == Array(0..<2000))
            let restored = realm.object(ofType: Box.self, forPrimaryKey: 1)
            #expect(restored?.note == long)
            #expect(restored?.tag?.text == "old")
            realm.create(Box.self, value: [3])
            #expect(added?.isInvalidated == true)
        }
        #expect(ids(realm.freeze()) == [1, 2, 3])
    }

    @Test func aDuplicateKeyFailsOnlyTheWriteThatMadeIt() throws {
        let realm = try makeRealm(Box.self)
        try realm.write {
            for id in [1, 2, 1, 3] {
                try? realm.write {
                    realm.create(Box.self, value: [10 * ids(realm).count + 10])
                    realm.create(Box.self, value: [id])
                }
            }
        }
        #expect(ids(realm) == [10, 1, 30, 2, 50, 3])

        #expect(throws: Realm.Error.self) {
            try realm.write {
                realm.create(Box.self, value: [1])
                let inner = try? realm.write { realm.create(Box.self, value: [4]) }
                #expect(inner != nil)
            }
        }
        #expect(!ids(realm).contains(4))
    }

    @Test func uniqueAndDenyRulesWaitForTheOuterCommit() throws {
        let realm = try makeRealm(Box.self)
        let first = try realm.write { realm.create(Box.self, value: ["id": 1, "code": "a", "lid": ["id": 9]]) }
        let second = try realm.write { realm.create(Box.self, value: ["id": 2, "code": "b"]) }
        try realm.write {
            try realm.write { first.code = "b" }
            try realm.write { second.code = "a" }
        }
        #expect(throws: Realm.Error.self) {
            try realm.write {
                first.code = "a"
                // This would have put it right.
                realm.beginWrite()
                first.code = "c"
                realm.cancelWrite()
            }
        }
        #expect(throws: Realm.Error.self) {
            try realm.write { try realm.write { realm.delete(realm.objects(Box.self).filter("id == 1")) } }
        }
        try realm.write {
            realm.beginWrite()
            realm.delete(realm.objects(Box.self).filter("id == 1"))
            realm.cancelWrite()
        }
        #expect(realm.objects(Box.self).compactMap(\.code) == ["b", "a"])
    }

    @Test func aMiddleRollbackUndoesTheCommitsInsideIt() throws {
        let realm = try makeRealm(Box.self)
        try realm.write {
            let box = realm.create(Box.self, value: [1, 1])
            realm.beginWrite()
            box.size = 2
            let deepest = try realm.write {
                box.size = 3
                return realm.create(Box.self, value: [2])
            }
            try realm.write { box.size = 4 }
            realm.cancelWrite()
            #expect(box.size == 1)
            #expect(deepest.isInvalidated)
        }
        #expect(realm.objects(Box.self).where { $0.size >= 0 }.map(\.size) == [1])
    }

    @Test func aBlockEndsTheWritesThatItLeftOpen() throws {
        let realm = try makeRealm(Box.self)
        try realm.write {
            realm.beginWrite()
            realm.create(Box.self, value: [1])
        }
        #expect(throws: Oops.self) {
            try realm.write {
                realm.beginWrite()
                realm.create(Box.self, value: [2])
                throw Oops()
            }
        }
        #expect(!realm.isInWriteTransaction)
        #expect(ids(realm) == [1])
    }

    @Test func aWriteWhoseChangesWereAllUndoneMakesNoVersion() throws {
        let realm = try makeRealm(Box.self)
        let before = realm.freeze()
        try realm.write {
            realm.beginWrite()
            realm.create(Box.self, value: ["id": 1, "note": String(repeating: "x", count: 500)])
            realm.cancelWrite()
        }
        #expect(realm.freeze() == before)
    }

    @Test func anInnerWriteMayOutgrowTheWriteBuffer() throws {
        let realm = try makeRealm(Box.self)
        try realm.write {
            let box = realm.create(Box.self, value: [0])
            realm.beginWrite()
            for id in 1...3000 {
                // Each of these takes a chunk of its own in the buffer.
                realm.create(Box.self, value: ["id": id, "note": String(repeating: "x", count: 20000)])
            }
            box.numbers.append(objectsIn: 0..<50000)
            realm.cancelWrite()
            #expect(box.numbers.isEmpty)
        }
        #expect(ids(realm) == [0])
    }

    @Test func observersHearOnlyTheNetResult() async throws {
        try await onNewThread {
            let realm = try makeRealm(Box.self)
            let box = try realm.write { realm.create(Box.self, value: ["id": 1, "numbers": [1]]) }
            var heard: [String] = []
            let tokens = [
                realm.objects(Box.self).observe(keyPaths: ["size"]) {
                    if case .update(_, let gone, let new, let changed) = $0 {
                        heard.append("\(gone) \(new) \(changed)")
                    }
                },
                box.numbers.observe {
                    if case .update(_, let gone, let new, _) = $0 { heard.append("numbers \(gone) \(new)") }
                },
                realm.observe { _, _ in heard.append("commit") },
            ]
            try realm.write {
                try realm.write { box.numbers.insert(0, at: 0) }
                realm.beginWrite()
                box.size = 7
                box.numbers.removeAll()
                realm.create(Box.self, value: [2])
                realm.cancelWrite()
                try realm.write { _ = realm.create(Box.self, value: [3]) }
                box.numbers.append(2)
                #expect(heard.isEmpty)
            }
            realm.refresh()
            #expect(heard == ["commit", "[] [1] []", "numbers [] [0, 2]"])
            withExtendedLifetime(tokens) {}
        }
    }

    @Test func aWriteIsHiddenOnlyIfAllItsChangesWere() async throws {
        try await onNewThread {
            let realm = try makeRealm(Box.self)
            var heard: [[Int]] = []
            let token = realm.objects(Box.self).observe {
                if case .update(_, _, let new, _) = $0 { heard.append(new) }
            }
            try realm.write {
                for id in 1...2 {
                    try realm.write(withoutNotifying: [token]) { _ = realm.create(Box.self, value: [id]) }
                }
            }
            try realm.write {
                try realm.write(withoutNotifying: [token]) { _ = realm.create(Box.self, value: [3]) }
                realm.create(Box.self, value: [4])
            }
            realm.refresh()
            #expect(heard == [[2, 3]])
        }
    }

    @Test func aWriteStaysHiddenThroughRollbacksAndDeeperWrites() async throws {
        try await onNewThread {
            let realm = try makeRealm(Box.self)
            var heard: [[Int]] = []
            let token = realm.objects(Box.self).observe {
                if case .update(_, _, let new, _) = $0 { heard.append(new) }
            }
            func addQuietly(_ id: Int) throws {
                try realm.write(withoutNotifying: [token]) { _ = realm.create(Box.self, value: [id]) }
            }
            try realm.write { for id in [1, 1, 2] { try? addQuietly(id) } }
            try realm.write {
                try addQuietly(3)
                try realm.write(withoutNotifying: [token]) {
                    realm.create(Box.self, value: [4])
                    try addQuietly(5)
                }
            }
            try realm.write {
                realm.beginWrite()
                try addQuietly(6)
                realm.cancelWrite()
                realm.create(Box.self, value: [7])
            }
            realm.refresh()
            #expect(heard == [[5]])
        }
    }

    @Test @MainActor func onlyTheTaskThatBeganAWriteNestsInIt() async throws {
        let realm = try makeRealm(Box.self)
        realm.beginWrite()
        try await realm.asyncWrite { _ = realm.create(Box.self, value: [1]) }
        let other = Task { try realm.write { _ = realm.create(Box.self, value: [2]) } }
        await #expect(throws: Realm.Error.self) { try await other.value }
        try realm.commitWrite()
        #expect(ids(realm) == [1])
    }

    @Test(arguments: [false, true]) func aWriteInsideAMigrationIsPartOfIt(throwing: Bool) throws {
        let fixture = try Fixture(Box.self)
        do {
            let realm = try fixture.open()
            try realm.write { _ = realm.create(Box.self, value: [1]) }
        }
        var configuration = fixture.configuration
        configuration.schemaVersion = 1
        configuration.migrationBlock = { migration, _ in
            migration.enumerateObjects(ofType: "Box") { _, new in
                try? new?.realm?.write {
                    new?["size"] = 3
                    if throwing { throw Oops() }
                }
            }
        }
        let size = try? Realm(configuration: configuration).objects(Box.self).first?.size
        #expect(size == (throwing ? nil : 3))
    }
}
