import ObjectDB
import Testing

/// Aggregates on a path that goes through two collections.
@Suite struct NestedAggregateTests {
    final class Seat: EmbeddedObject {
        @Persisted var price: Int
    }

    final class Coach: EmbeddedObject {
        @Persisted var seats: List<Seat>
        @Persisted var loads: List<Int>
    }

    final class Train: Object {
        @Persisted var coaches: List<Coach>
        @Persisted var extra: AnyRealmValue
    }

    /// The train, and one with no coaches, in a Realm and in an unmanaged list.
    func collections() throws -> [AnyRealmCollection<Train>] {
        let coaches: [[String: Any]] = [["seats": [[1], [2]], "loads": [1, 1]], ["seats": [[6]], "loads": [7]]]
        let list = List<Train>()
        list.append(objectsIn: [Train(value: ["coaches": coaches, "extra": ["k": [4, 5]]]), Train()])
        let realm = try makeRealm(Train.self)
        try realm.write { for train in list { realm.create(Train.self, value: train) } }
        return [AnyRealmCollection(realm.objects(Train.self)), AnyRealmCollection(list)]
    }

    @Test(arguments: [
        ("coaches.seats.@count == 2", 1), ("coaches.seats.@count == 3", 0), ("coaches.seats.@count == 0", 0),
        ("coaches.seats.@count != 1 AND coaches.seats.@count != 2", 1), ("ALL coaches.seats.@count == 2", 1),
        ("coaches.seats.@sum.price == 9", 1), ("ANY coaches.seats.@sum.price == 9", 1),
        ("ANY coaches.seats.@sum.price == 3", 0), ("coaches.seats.@sum.price == 0", 1),
        ("coaches.seats.@avg.price == 3", 1), ("coaches.seats.@max.price == 2", 0),
        ("coaches.loads.@sum == 2", 1), ("coaches.loads.@sum == 9", 0), ("coaches.loads.@min == 7", 1),
        ("extra['k'][#any] == 5", 1), ("extra[#any][#any] == 6", 0),
    ])
    func objectsAreAggregatedTogetherAndValuesListByList(format: String, count: Int) throws {
        for trains in try collections() { #expect(trains.filter(format).count == count, "\(trains.realm == nil)") }
    }

    @Test func typedQueriesAgree() throws {
        for trains in try collections() {
            #expect(trains.where { $0.coaches.seats.price.sum == 9 }.count == 1)
            #expect(trains.where { $0.coaches.seats.price.sum == 0 }.count == 1)
            #expect(trains.where { $0.coaches.seats.count == 1 }.count == 1)
            #expect(trains.where { $0.coaches.loads.sum == 7 }.count == 1)
            #expect(trains.where { $0.extra["k"].any == .int(4) }.count == 1)
            #expect(trains.filter("extra[%@][%K] == 4", "k", "#any").count == 1)
        }
    }
}
