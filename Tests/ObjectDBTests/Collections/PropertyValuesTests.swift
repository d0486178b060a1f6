import ObjectDB
import TestSupport
import Testing

struct PropertyValuesTests {
    enum Size: Int, PersistableEnum {
        case small, large
    }

    final class Parcel: Object {
        @Persisted var number: Int
        @Persisted var label: String
        @Persisted var isSent: Bool
        @Persisted var weight: Double
        @Persisted var shelf: Int8?
        @Persisted var size: Size
        @Persisted var previous: Parcel?
        @Persisted var stamps: List<Int>
        @Persisted var contents: List<Parcel>
    }

    private let realm: Realm

    private var parcels: Results<Parcel> { realm.objects(Parcel.self) }

    init() throws {
        realm = try makeRealm(Parcel.self)
        var random = SeededRandom(seed: 1)
        try realm.write {
            var previous: Parcel?
            for number in 0..<1200 {
                let parcel = realm.create(Parcel.self, value: ["number": number, "stamps": [number]])
                parcel.label = String(repeating: "é\(number)", count: random.int(below: 40))
                parcel.isSent = random.oneIn(2)
                parcel.weight = Double(random.int(below: 1000)) / 10
                parcel.shelf = random.oneIn(3) ? nil : Int8(random.int(below: 100))
                parcel.size = random.pick(Size.allCases)
                parcel.previous = exchange(&previous, with: parcel)
            }
        }
    }

    @Test func tuplesHoldWhatTheObjectsDo() {
        for results in [parcels, parcels.where { $0.isSent }.sorted(by: \.weight), parcels.freeze(), parcels.limit(0)] {
            let tuples = results.values(of: \.isSent, \.label, \.shelf, \.weight, \.size, \.number)
            #expect(
                tuples.elementsEqual(results) { $0 == ($1.isSent, $1.label, $1.shelf, $1.weight, $1.size, $1.number) })
            #expect(Array(results.values(of: \.number)) == results.map(\.number))
        }
    }

    @Test func linksAndCollectionsAreReadThroughObjects() {
        let tuples = parcels.values(of: \.previous?.number, \.stamps, \.previous)
        #expect(
            tuples.elementsEqual(parcels) { $0.0 == $1.previous?.number && $0.1[0] == $1.number && $0.2 == $1.previous }
        )
    }

    @Test func aListGivesTheSameWhetherItIsManagedOrNot() throws {
        let parcel = Parcel(value: ["contents": [["number": 7, "label": "a"], ["number": 8, "label": "b"]]])
        #expect(Array(parcel.contents.values(of: \.number, \.label).map { "\($0)\($1)" }) == ["7a", "8b"])
        try realm.write { realm.add(parcel) }
        #expect(Array(parcel.contents.values(of: \.number, \.label).map { "\($0)\($1)" }) == ["7a", "8b"])
    }

    @Test func aLoopSeesChangesAndSkipsWhatIsDeleted() throws {
        var seen: [String] = []
        try realm.write {
            for (number, label) in parcels.values(of: \.number, \.label) where number >= 600 {
                seen.append("\(number) \(number == 601 ? label : "")")
                guard number == 600 else { continue }
                parcels[601].label = "changed"
                realm.delete(parcels.where { $0.number > 601 && $0.number < 1199 })
                realm.create(Parcel.self, value: ["number": 5000])
            }
        }
        #expect(seen == ["600 ", "601 changed", "1199 "])
    }
}
