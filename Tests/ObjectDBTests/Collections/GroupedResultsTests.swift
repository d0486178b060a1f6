import ObjectDB
import TestSupport
import Testing

struct GroupedResultsTests {
    final class Keeper: Object {
        @Persisted var name: String
        @Persisted var nicknames: List<String>
    }

    final class Pet: Object {
        @Persisted var keeper: Keeper?
        @Persisted var weight: Double
        @Persisted var born: Date
    }

    final class Bill: Object {
        @Persisted var year: Int
        @Persisted var amount: Decimal128
    }

    private static func pets() throws -> Results<Pet> {
        let realm = try makeRealm(Pet.self, Keeper.self)
        try realm.write {
            let ann = realm.create(Keeper.self, value: ["Ann", ["a10", "B", "a2"]])
            for (place, weight) in [0, -0.0, .nan, 2, -.nan].enumerated() {
                realm.create(
                    Pet.self,
                    value: [(place < 3 ? ann : nil) as Any, weight, Date(timeIntervalSince1970: Double(place))])
            }
        }
        return realm.objects(Pet.self)
    }

    @Test func keysAreEqualAsQueriesCompareThem() throws {
        #expect(try Self.pets().grouped(by: \.weight).map { "\($0.key) \($0.count)" } == ["nan 2", "0.0 2", "2.0 1"])
    }

    @Test func aKeyMayBeALinkOrLieAcrossOne() throws {
        let pets = try Self.pets()
        #expect(pets.grouped(by: \.keeper).map(\.key?.name) == [nil, "Ann"])
        #expect(pets.grouped(by: \.keeper)[key: pets[0].keeper]?.max(of: \.born) == Date(timeIntervalSince1970: 2))
        #expect(pets.grouped(by: \.keeper?.name).map(\.count) == [2, 3])
        #expect(pets.grouped(by: \.keeper?.name)[key: "Bob"] == nil)
    }

    @Test func aGroupStaysWithItsKeyAndAFrozenOneWithItsVersion() throws {
        let pets = try Self.pets()
        let group = try #require(pets.grouped(by: \.weight)[key: 2])
        let frozen = pets.freeze().grouped(by: \.weight)
        #expect(group.sum(of: \.weight) == 2)
        try pets.realm?.write { pets[3].weight = 3 }
        #expect(group.count == 0)
        #expect(group.sum(of: \.weight) == 0)
        #expect(group.min(of: \.weight) == nil)
        #expect(frozen[key: 2]?.count == 1)
    }

    @Test func theMeanOfDecimalsCanBeADouble() throws {
        let realm = try makeRealm(Bill.self)
        try realm.write {
            for amount in [1, 4] { realm.create(Bill.self, value: [2020, amount]) }
        }
        let bills = realm.objects(Bill.self)
        #expect(bills.grouped(by: \.year)[0].average(of: \.amount) == 2.5)
        #expect(bills.average(of: \.amount) as Double? == 2.5)
    }

    @Test func plainStringsTakeAnOrder() throws {
        let keeper = try #require(Self.pets()[0].keeper)
        #expect(Array(keeper.nicknames.sorted(stringOrder: .natural)) == ["a2", "a10", "B"])
        #expect(Array(keeper.nicknames.sorted(ascending: false, stringOrder: .caseInsensitive)) == ["B", "a2", "a10"])
    }

    @Test func mistakesNameTheirCause() async {
        let list = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            _ = try makeRealm(Keeper.self).objects(Keeper.self).grouped(by: \.nicknames)
        }
        #expect(trapMessage(list).contains("Cannot group 'Keeper' by 'nicknames'"))
        let number = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            _ = try Self.pets().sorted(by: [SortDescriptor(keyPath: "weight", stringOrder: .natural)])
        }
        #expect(trapMessage(number).contains("by 'weight' as a string"))
    }
}
