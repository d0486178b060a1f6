import Foundation
import RealmSwift
import Testing

import class RealmSwift.Migration

/// The less common names and signatures of RealmSwift.
@Suite struct NamesTests {
    enum Grade: Int, PersistableEnum {
        case first = 1
        case second
    }

    final class Lid: EmbeddedObject {
        @Persisted var isOpen: Bool
    }

    final class Jar: Object {
        @Persisted var size: Int
        @Persisted var price: Decimal128
        @Persisted var filled: Date
        @Persisted var labels: List<Data>
        @Persisted var counts: Map<String, Int>
        @Persisted var neighbours: Map<String, Jar?>
        @Persisted var lid: Lid?
    }

    let realm: Realm
    var jars: Results<Jar> { realm.objects(Jar.self) }

    init() throws {
        realm = try Realm(configuration: .init(inMemoryIdentifier: UUID().uuidString, objectTypes: [Jar.self]))
        try realm.write {
            let small = realm.create(Jar.self, value: [1, "0.5", Date.distantPast, [Data([2]), Data([1])], ["a": 3]])
            realm.create(Jar.self, value: [2, "1", Date.distantFuture]).neighbours["left"] = small
        }
    }

    @Test func theModuleTellsItsSortDescriptorFromFoundations() {
        let descending: [RealmSwift.SortDescriptor] = [SortDescriptor(keyPath: "size", ascending: false)]
        #expect(jars.sorted(by: descending).map(\.size) == [2, 1])
        #expect(["b", "a"].sorted(using: SortDescriptor(\String.self)) == ["a", "b"])
        #expect(Array(jars[0].labels.sorted(ascending: true)) == [Data([1]), Data([2])])
    }

    @Test func aggregatesComeAsFoundationsObjects() {
        #expect(jars.sum(ofProperty: "size") as NSNumber == 3)
        #expect(jars.average(ofProperty: "size") as NSNumber? == 1.5)
        #expect((jars.sum(ofProperty: "price") as NSNumber).doubleValue == 1.5)
        #expect(jars[1].neighbours.min(ofProperty: "size") as NSNumber? == 1)
        #expect(jars[0].counts.average() as NSNumber? == 3)
        let latest: NSDate? = jars.max(ofProperty: "filled")
        #expect(latest?.timeIntervalSince1970 == Date.distantFuture.timeIntervalSince1970)
        #expect(jars.filter("size > 2").min(ofProperty: "filled") as NSDate? == nil)
    }

    @Test func aMapGivesObjectsByKey() {
        let counts = jars[0].counts
        let values: [AnyObject?] = [
            counts.value(forKey: "a"), counts.value(forKeyPath: "@sum.self"), counts.object(forKey: "a" as AnyObject),
            counts.object(forKey: "b"),
        ]
        #expect(values.map { $0 as? Int } == [3, 3, 3, nil])
    }

    @Test func iteratorsHaveNames() {
        var entries: RLMKeyValueIterator<String, Int> = jars[0].counts.makeIterator()
        let entry: SingleMapEntry<String, Int>? = entries.next()
        #expect(entry?.value == 3)
        func hasKey(_ map: some RealmKeyedCollection) -> Bool { map.contains { key, _ in "\(key)" == "a" } }
        #expect(hasKey(jars[0].counts))
        var sections: SectionedResultsIterator<Int, Jar> = jars.sectioned(by: \.size).makeIterator()
        var members: SectionIterator<Jar>? = sections.next()?.makeIterator()
        #expect(members?.next()?.size == 1)
    }

    @Test func typesDescribeThemselves() {
        #expect(Grade() == .first)
        #expect([Lid.isEmbedded(), Jar.isEmbedded()] == [true, false])
        #expect(realm.schema["Jar"]?.isAsymmetric == false)
    }

    @MainActor @Test func genericCodeObservesMapsAndSections() throws {
        var calls = 0
        func watch(_ map: some RealmKeyedCollection) -> NotificationToken {
            map.observe { if case .update = $0 { calls += 1 } }
        }
        func watch<Sections: RealmSectionedResult>(_ sections: Sections) -> NotificationToken {
            sections.observe { (change: RealmSectionedResultsChange<Sections>) in
                if case .update = change { calls += 1 }
            }
        }
        func store(in map: some RealmKeyedCollection) { map.setValue(4, forKey: "b") }

        let realm = try Realm(configuration: .init(inMemoryIdentifier: UUID().uuidString, objectTypes: [Jar.self]))
        let jar = try realm.write { realm.create(Jar.self) }
        let sections = realm.objects(Jar.self).sectioned(by: \.size)
        let tokens = [watch(jar.counts), watch(sections), watch(sections[0])]
        try realm.write { store(in: jar.counts) }
        realm.refresh()
        #expect(calls == tokens.count)
    }
}
