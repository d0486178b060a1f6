import RealmSwift
import Testing

/// Helpers that apps commonly write around Realm, in Swift 5 mode.
@Suite struct AppCodeTests {
    final class Reading: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var level: Float = 1.5
        @Persisted var weight = 3.0
        @Persisted var isOn = true
        @Persisted var note: String?
        @Persisted var counts: Map<String, Int>
    }

    struct Repository<T: Object> {
        let realm = try! Realm(configuration: .init(inMemoryIdentifier: UUID().uuidString, objectTypes: [T.self]))

        var nextID: Int {
            (realm.objects(T.self).max(ofProperty: T.sharedSchema()!.primaryKeyProperty!.name) as Int? ?? 0) + 1
        }

        func all<V: _HasPersistedType>(by keyPath: KeyPath<T, V>) -> [T] where V.PersistedType: SortableType {
            Array(realm.objects(T.self).sorted(by: keyPath))
        }
    }

    @Test func aGenericRepositoryFindsItsKeyAndSorts() throws {
        let repository = Repository<Reading>()
        for level in [2, 1] {
            try repository.realm.write { repository.realm.add(Reading(value: [repository.nextID, level])) }
        }
        #expect(repository.all(by: \.level).map(\.id) == [2, 1])
    }

    @Test func numbersReadByNameCastToAnyTypeThatHoldsThem() {
        let reading = Reading()
        #expect(reading["level"] as? Double == 1.5 && reading["level"] as? Float == 1.5)
        #expect(reading["weight"] as? Int == 3 && reading["level"] as? Int == nil)
        #expect(reading["isOn"] as? Int == 1 && reading["isOn"] as? Bool == true)
    }

    @Test func anObjectGoesToADictionaryAndBack() {
        let reading = Reading(value: ["id": 7, "level": Float.infinity, "isOn": false])
        reading.counts.setValue(2, forKey: "a")
        reading.counts.setValue(3, forKey: "b")
        reading.counts.setValue(nil, forKey: "b")
        let values = reading.dictionaryWithValues(forKeys: reading.objectSchema.properties.map(\.name))
        #expect(values["note"] is NSNull && Reading(value: values).description == reading.description)
        func size(_ map: some RealmKeyedCollection) -> Int { map.count }
        #expect(size(reading.counts) == 1 && reading.counts["a"] == 2)
    }

    @Test func aProgramThrowsRealmErrorsAndPrintsItsConfiguration() {
        let error: any Error = Realm.Error(.fileNotFound, userInfo: [NSLocalizedDescriptionKey: "Gone"])
        #expect(Realm.Error.fileNotFound ~= error && error.localizedDescription == "Gone")
        let configuration = Realm.Configuration(fileURL: URL(filePath: "/a.realm"), schemaVersion: 3)
        #expect(configuration.description == "Realm.Configuration(/a.realm, schemaVersion: 3)")
    }

    final class Station: Object {
        @Persisted var history: List<Reading>
        @Persisted var alarms: MutableSet<Reading>
    }

    @Test func listsAndSetsGiveArraysByKey() {
        let station = Station(value: ["history": [["id": 1, "note": "a"], ["id": 2]], "alarms": [["id": 3]]])
        let notes = station.history.value(forKey: "note")
        #expect(notes.count == 2 && notes[0] as? String == "a" && notes[1] is NSNull)
        #expect(station.history.value(forKey: "id") as? [Int] == [1, 2])
        #expect(station.alarms.value(forKey: "id").map { $0 as? Int } == [3])
        let ids: [AnyObject] = station.history.value(forKeyPath: "id")
        #expect(ids.count == 2 && station.history.value(forKeyPath: "@sum.id") as? Int == 3)
    }

    @Test func aSetIsHashable() {
        struct Summary: Hashable {
            let alarms: MutableSet<Reading>
        }
        let (quiet, loud) = (Station(), Station(value: ["alarms": [["id": 3]]]))
        #expect(Set([quiet, loud, loud].map { Summary(alarms: $0.alarms) }).count == 2)
    }
}
