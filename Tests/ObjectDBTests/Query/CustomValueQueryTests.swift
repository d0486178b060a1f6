import ObjectDB
import TestSupport
import Testing

/// Custom types that are stored as embedded objects.
@Suite struct CustomValueQueryTests {
    final class Point: EmbeddedObject {
        @Persisted var x: Int
        @Persisted var y: Int
    }

    struct Spot: CustomPersistable {
        var x: Int
        var y: Int

        init(_ x: Int, _ y: Int) { (self.x, self.y) = (x, y) }
        init(persistedValue point: Point) { self.init(point.x, point.y) }
        var persistableValue: Point { Point(value: [x, y]) }
    }

    final class Chart: EmbeddedObject {
        @Persisted var centre: Point?
        @Persisted var marks: List<Spot>
        @Persisted var tags: MutableSet<String>
        @Persisted var depths: Map<String, Double>
        @Persisted var extra: AnyRealmValue
        @Persisted var owner: Buoy?

        override class func propertiesMapping() -> [String: String] { ["centre": "stored_centre"] }
    }

    /// It holds its object, which is a managed one once it has been read from a Realm.
    struct Area: CustomPersistable {
        let persistableValue: Chart

        init(persistedValue: Chart) { persistableValue = persistedValue }

        init(_ changes: [String: Any] = [:]) {
            let usual: [String: Any] = [
                "centre": [1, 2], "marks": [Spot(1, 1), Spot(2, 2)], "tags": ["a", "b"], "depths": ["bay": 1.5],
                "extra": AnyRealmValue.fromArray([.int(1)]),
            ]
            persistableValue = Chart(value: usual.merging(changes) { $1 })
        }
    }

    final class Buoy: Object {
        @Persisted var name: String
        @Persisted var at: Spot
        @Persisted var goal: Spot?
        @Persisted var trail: List<Spot>
        @Persisted var stops: Map<String, Spot?>
        @Persisted var next: Buoy?
        @Persisted var area: Area?
        @Persisted var anchor: Point?
    }

    let home = Spot(1, 2)
    let away = Spot(1, 5)
    let realm: Realm
    let buoys: Results<Buoy>

    /// Buoy "a" is at home and links to "b", which is away.
    init() throws {
        realm = try makeRealm(Buoy.self)
        buoys = realm.objects(Buoy.self)
        let first = Buoy(value: ["name": "a", "at": home, "goal": home, "trail": [away, home, home]])
        let second = Buoy(value: ["name": "b", "at": away, "trail": [away], "anchor": [1, 2]])
        first.stops["night"] = home
        first.area = Area()
        first.next = second
        try realm.write { realm.add(first) }
    }

    func names(where condition: (Query<Buoy>) -> Query<Bool>) -> String { buoys.where(condition).map(\.name).joined() }

    @Test func typedQueriesCompareMembers() {
        #expect(names { $0.at == home } == "a")
        #expect(names { $0.at != home } == "b")
        #expect(names { $0.goal == home } == "a")
        #expect(names { $0.goal != home } == "b")
        #expect(names { $0.goal == nil } == "b")
        #expect(names { $0.at.in([away, Spot(9, 9)]) } == "b")
        #expect(names { $0.goal.in([home, nil]) } == "ab")
        #expect(names { $0.next.at == away } == "a")
        #expect(names { $0.trail.contains(home) } == "a")
        #expect(names { $0.trail.containsAny(in: [away]) } == "ab")
        #expect(names { ($0.trail == home).count == 2 } == "a")
        #expect(names { $0.stops["night"] == home } == "a")
        #expect(names { $0.stops.contains(home) } == "a")
    }

    @Test(arguments: [
        ("at == %@", "a"), ("%@ == at", "a"), ("at != %@", "b"), ("at IN {%@, nil}", "a"), ("%@ IN trail", "a"),
        ("trail CONTAINS %@", "a"), ("NONE trail == %@", "b"), ("ALL trail != %@", "b"), ("stops['night'] == %@", "a"),
        ("anchor == %@", "b"),
    ])
    func predicateStringsCompareMembers(format: String, expected: String) {
        let predicate = NSPredicate(format: format, home)
        #expect(buoys.filter(format, home).map(\.name).joined() == expected)
        #expect(buoys.filter(predicate).map(\.name).joined() == expected)
        // Outside a Realm, only the property says that an object stands for a value.
        guard !format.hasPrefix("anchor") else { return }
        #expect(Array(buoys).filter(predicate.evaluate(with:)).map(\.name).joined() == expected)
    }

    @Test func aManagedCollectionIsAnArgumentByItsValues() {
        #expect(buoys.filter("at IN %@", buoys[1].trail).map(\.name).joined() == "b")
        #expect(buoys.filter("at IN %@", buoys[0].trail.where { $0 == home }).map(\.name).joined() == "a")
    }

    @Test func twoPropertiesAreComparedByTheirMembers() {
        #expect(buoys.filter("at == goal").map(\.name).joined() == "a")
        #expect(names { $0.at != $0.next.at } == "ab")
        #expect(buoys.filter("next.at IN trail").map(\.name).joined() == "a")
    }

    @Test func everyKindOfMemberCounts() {
        #expect(names { $0.area == Area() } == "a")
        #expect(names { $0.area == buoys[0].area } == "a")
        #expect(names { $0.area == Area(["tags": ["b", "a"]]) } == "a")
        let changes: [String: Any] = [
            "centre": [1, 3], "marks": [Spot(2, 2), Spot(1, 1)], "tags": ["a"], "depths": ["bay": 2.0],
            "extra": AnyRealmValue.fromArray([.int(2)]), "owner": buoys[1],
        ]
        for (name, value) in changes { #expect(names { $0.area == Area([name: value]) } == "", "\(name)") }
    }

    @Test func collectionsFindAValue() {
        let unmanaged = List<Spot>()
        unmanaged.append(objectsIn: buoys[0].trail)
        for trail in [buoys[0].trail, unmanaged] {
            #expect(trail.index(of: home) == 1)
            #expect(trail.firstIndex(of: home) == 1)
            #expect(trail.index(of: Spot(9, 9)) == nil)
            #expect(trail.index(matching: "y == 2") == 1)
        }
    }

    @Test func resultsFollowAChangeToAMember() throws {
        let atHome = buoys.where { $0.at == home }
        #expect(atHome.count == 1)
        try realm.write {
            #expect(atHome.count == 1)
            (buoys[1]["at"] as? Point)?.y = 2
            #expect(atHome.count == 2)
        }
    }

    @Test func observersHearOfAChangeToAMember() async throws {
        let trail = buoys[0].trail
        var changes = trail.where { $0 == home }.changes().makeAsyncIterator()
        _ = await changes.next()
        try realm.write { (buoys[0].dynamicList("trail")[0])["y"] = 2 }
        #expect(await changes.next()?.insertions == [0])
    }

    @Test func aPlainEmbeddedObjectIsStillComparedByIdentity() {
        #expect(names { $0.anchor == Point(value: [1, 2]) } == "")
        #expect(names { $0.anchor == buoys[1].anchor } == "b")
    }

    @Test func whatCannotBeJudgedIsRefused() {
        expectError(.invalidInput, mentioning: "custom type") { try buoys.matching("at != %@", home.persistableValue) }
        expectError(.invalidInput, mentioning: "unmanaged") {
            try buoys.matching("area != %@", Area(["owner": Buoy()]))
        }
        expectError(.invalidInput, mentioning: "stored as Point") { try buoys.matching("area != %@", home) }
        expectError(.invalidInput, mentioning: "stored as Point") { try buoys.matching("name != %@", home) }
        expectError(.invalidInput, mentioning: "does not apply") { try buoys.matching("at < %@", home) }
    }
}
