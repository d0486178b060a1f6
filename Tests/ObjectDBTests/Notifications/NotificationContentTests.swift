import ObjectDB
import TestSupport
import Testing

@Suite struct NotificationContentTests {
    typealias Dog = Kennel.Dog

    @Test func resultsReportOldAndNewIndices() async throws {
        try await Kennel.run { k throws in
            let (a, b, c) = (k.dogs[0], k.dogs[1], k.dogs[2])
            k.watch(k.dogs.where { $0.age < 10 }.sorted(by: \.age))
            #expect(try k.heard { c.name = "c" } == ["-[] +[] ~[2]"])
            #expect(try k.heard { a.age = 4 } == ["-[0] +[2] ~[]"])
            #expect(try k.heard { (b.age, a.name) = (10, "x") } == ["-[0] +[] ~[2]"])
            #expect(try k.heard { b.name = "outside" } == [])
            #expect(try k.heard { k.realm.create(Dog.self).name = "new" } == ["-[] +[0] ~[]"])
        }
    }

    @Test func anEmbeddedObjectsChangesAreItsOwners() async throws {
        try await Kennel.run { k throws in
            k.watch(k.dogs, ["collar.color"])
            #expect(try k.heard { k.dogs[1].collar = Kennel.Collar() } == ["-[] +[] ~[1]"])
            #expect(try k.heard { k.dogs[1].collar?.color = "red" } == ["-[] +[] ~[1]"])
            #expect(try k.heard { k.dogs[1].age = 9 } == [])
            k.tokens = []
            k.watch(k.dogs.where { $0.collar.color == "red" })
            #expect(try k.heard { k.dogs[0].collar = k.dogs[1].collar } == ["-[] +[0] ~[]"])
            #expect(try k.heard { k.dogs[1].collar?.color = "blue" } == ["-[1] +[] ~[]"])
            #expect(try k.heard { k.dogs[0].collar = nil } == ["-[0] +[] ~[]"])
        }
    }

    @Test func modificationsReachThreeLinksForward() async throws {
        try await Kennel.run { k throws in
            try k.addChain()
            let chain = k.dogs.where { $0.name == "chain" }
            k.watch(k.person.dogs)
            #expect(try k.heard { chain[3].age = 1 } == ["-[] +[] ~[3]"])
            #expect(try k.heard { chain[4].age = 1 } == [])
            #expect(try k.heard { k.person.name = "behind a backlink" } == [])
            #expect(try k.heard { chain[0].friend = chain[1] } == [])
            k.tokens = []
            k.watch(k.person.dogs, ["friend.friend.friend.friend.age"])
            #expect(try k.heard { chain[4].age = 2 } == ["-[] +[] ~[3]"])
        }
    }

    @Test func observersOfOneCollectionKeepTheirOwnKeyPaths() async throws {
        try await Kennel.run { k throws in
            let dogs = k.dogs
            k.watch(dogs, ["owners.name"])
            k.watch(dogs, [])
            k.tokens.append(dogs.observe(keyPaths: [\Dog.friend]) { k.log.append("friend " + Kennel.describe($0)) })
            #expect(try k.heard { k.person.name = "p" } == ["-[] +[] ~[0, 1, 2]"])
            #expect(try k.heard { k.person.dogs.remove(at: 1) } == ["-[] +[] ~[1]"])
            #expect(try k.heard { dogs[0].friend = dogs[1] } == ["friend -[] +[] ~[0]"])
            #expect(try k.heard { dogs[1].age = 7 } == [])
            #expect(try k.heard { k.realm.delete(dogs[2]) }.count == 3)
        }
    }

    @Test func listsSetsAndBacklinks() async throws {
        try await Kennel.run { k throws in
            let (list, a) = (k.person.dogs, k.dogs[0])
            k.watch(AnyRealmCollection(list))
            k.watch(k.person.tags)
            #expect(try k.heard { list.move(from: 0, to: 2) } == ["-[0] +[2] ~[]"])
            #expect(try k.heard { list[0] = a } == ["-[] +[] ~[0]"])
            #expect(try k.heard { k.person.tags.insert("t") } == ["-[] +[0] ~[]"])
            #expect(try k.heard { k.person.tags.removeAll() } == ["-[0] +[] ~[]"])
            k.watch(a.owners)
            #expect(try k.heard { k.realm.delete(k.person) } == ["-[0, 1, 2] +[] ~[]", "-[0, 1] +[] ~[]"])
        }
    }

    @Test func mapsReportKeys() async throws {
        try await Kennel.run { k throws in
            let map = k.person.scores
            k.tokens.append(
                map.observe {
                    if case .update(_, let gone, let new, let set) = $0 { k.log.append("-\(gone) +\(new) ~\(set)") }
                })
            #expect(try k.heard { (map["x"], map["y"]) = (1, 2) } == [#"-[] +["x", "y"] ~[]"#])
            #expect(try k.heard { (map["x"], map["y"]) = (nil, 3) } == [#"-["x"] +[] ~["y"]"#])
        }
    }

    @Test func objectsReportTheirOwnProperties() async throws {
        try await Kennel.run { k throws in
            let (a, b) = (k.dogs[0], k.dogs[1])
            try k.realm.write { (a.friend, a.extra) = (b, .fromArray([.int(1)])) }
            k.watch(a)
            #expect(try k.heard { (a.age, a.name) = (5, "z") } == ["name ?>z, age ?>5"])
            Kennel.write(to: k.fixture) { $0[0].age = 6 }
            Kennel.write(to: k.fixture) { $0[0].age = 7 }
            #expect(k.heard() == ["age 5>7"])
            #expect(try k.heard { b.age = 9 } == [])
            #expect(try k.heard { a.extra.listValue?.append(.int(2)) }.map { $0.prefix(5) } == ["extra"])
            k.watch(a, ["friend.age", "owners"])
            #expect(try k.heard { b.age = 8 }.map { $0.prefix(6) } == ["friend"])
            #expect(try k.heard { k.person.dogs.remove(at: 0) } == ["owners ?>?"])
            #expect(try k.heard { k.realm.delete(a) } == ["deleted", "deleted"])
            #expect(try k.heard { b.age = 1 } == [])
        }
    }

    @Test func sectionsReportIndexPaths() async throws {
        try await Kennel.run { k throws in
            let (a, b, c) = (k.dogs[0], k.dogs[1], k.dogs[2])
            let sections = k.dogs.sectioned(by: \.age)
            @Sendable func describe<C>(_ change: SectionedResultsChange<C>) -> String {
                guard case .update(_, let gone, let new, let set, let added, let removed) = change else { return "" }
                let paths = [gone, new, set].map { $0.map { Array($0) } }
                return "-\(paths[0]) +\(paths[1]) ~\(paths[2]) -\(Array(removed)) +\(Array(added))"
            }
            k.tokens = [sections.observe { k.log.append(describe($0)) }]
            #expect(try k.heard { a.age = 2 } == ["-[] +[[0, 0]] ~[] -[0] +[]"])
            #expect(try k.heard { b.age = 9 } == ["-[[0, 1]] +[[2, 0]] ~[] -[] +[2]"])
            try k.realm.write(withoutNotifying: k.tokens) { k.realm.delete(a) }
            #expect(try k.heard { c.name = "x" } == ["-[] +[] ~[[0, 0]] -[] +[]"])
            k.tokens = [sections[1].observe { k.log.append(describe($0)) }]
            #expect(try k.heard { c.name = "y" } == [])
            #expect(try k.heard { b.name = "y" } == ["-[] +[] ~[[1, 0]] -[] +[]"])
        }
    }

    @Test func aDataSourceFollowsResultsThroughDeletions() async throws {
        try await Kennel.run { k throws in
            let (a, b, c) = (k.dogs[0], k.dogs[1], k.dogs[2])
            let (flat, grouped) = (DiffableDataSource<Int, Dog>(), DiffableDataSource<Int, Dog>())
            flat.follow(k.dogs.sorted(by: \.age))
            grouped.follow(k.dogs.sectioned(by: \.age))
            k.realm.refresh()
            let old = flat.snapshot()
            var reconfigured: [Dog] = []
            flat.onChange = { reconfigured = $0.new.reconfiguredItemIdentifiers }
            _ = try k.heard {
                k.realm.delete(b)
                a.age = 7
            }
            #expect(flat.snapshot().itemIdentifiers == [c, a])
            #expect(reconfigured == [a])
            #expect(flat.snapshot().changes(from: old).deletedItems.count == 1)
            #expect(grouped.snapshot().sectionIdentifiers == [3, 7])
        }
    }

    @Test func updatingASetWithTheMembersThatItHasIsNoChange() async throws {
        final class Label: Object {
            @Persisted(primaryKey: true) var id: Int
        }
        final class Parcel: Object {
            @Persisted(primaryKey: true) var id: Int
            @Persisted var labels: MutableSet<Label>
            @Persisted var marks: MutableSet<AnyRealmValue>
        }
        try await onNewThread {
            let realm = try makeRealm(Parcel.self)
            func update(_ ids: [Int]) throws {
                let marks = ids.map { Label(value: [$0]) }
                let value: [String: Any] = ["id": 0, "labels": ids.map { [$0] }, "marks": marks]
                try realm.write { realm.create(Parcel.self, value: value, update: .modified) }
                realm.refresh()
            }
            try update([1, 2])
            var log: [String] = []
            let parcel = realm.objects(Parcel.self)[0]
            let tokens = [
                parcel.labels.observe { log.append(Kennel.describe($0)) },
                parcel.marks.observe { log.append(Kennel.describe($0)) },
            ]
            try update([2, 1])
            #expect(log == ["initial", "initial"])
            try update([2, 3])
            #expect(log.dropFirst(2) == ["-[0] +[1] ~[]", "-[0] +[1] ~[]"])
            withExtendedLifetime(tokens) {}
        }
    }
}
