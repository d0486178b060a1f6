import Foundation
import ObjectDB
import TestSupport
import Testing

@Suite struct GeospatialQueryTests {
    private let box = GeoBox(bottomLeft: (0, 0), topRight: (10, 10))!

    @Test func shapesRefuseWhatIsNotValid() {
        for (latitude, longitude) in [(90.1, 0), (-90.1, 0), (0, 180.1), (0, -180.1), (.nan, 0), (0, Double.nan)] {
            #expect(GeoPoint(latitude: latitude, longitude: longitude) == nil)
            #expect(GeoBox(bottomLeft: (0, 0), topRight: (latitude, longitude)) == nil)
            #expect(GeoCircle(center: (latitude, longitude), radiusInRadians: 1) == nil)
            #expect(GeoPolygon(outerRing: [(0, 0), (0, 1), (latitude, longitude), (1, 0), (0, 0)]) == nil)
        }
        for bad in [-1, Double.nan] {
            #expect(GeoPoint(latitude: 0, longitude: 0, altitude: bad) == nil)
            #expect(GeoCircle(center: (0, 0), radiusInRadians: bad) == nil)
            #expect([Distance.miles(bad), .kilometers(bad), .degrees(bad), .radians(bad)] == [nil, nil, nil, nil])
        }
        #expect(GeoPolygon(outerRing: [(0, 0), (1, 1), (0, 0)]) == nil)
        #expect(GeoPolygon(outerRing: Atlas.square(0, 9), holes: [Atlas.square(1, 2).dropLast()]) == nil)
    }

    @Test func shapesAreEqualHoweverTheyAreMade() throws {
        let rings = [Atlas.square(0, 9), Atlas.square(1, 2), Atlas.square(3, 4)]
        let points = rings.map { $0.compactMap { GeoPoint(latitude: $0, longitude: $1) } }
        let polygon = try #require(GeoPolygon(outerRing: points[0], holes: [points[1], points[2]]))
        #expect(polygon == GeoPolygon(outerRing: points[0], holes: points[1], points[2]))
        #expect(polygon == GeoPolygon(outerRing: rings[0], holes: rings[1], rings[2]))
        #expect(polygon != GeoPolygon(outerRing: points[0]))
        #expect(
            GeoBox(bottomLeft: points[0][0], topRight: points[0][2]) == GeoBox(bottomLeft: (0, 0), topRight: (9, 9)))
        let radius = try #require(Distance.radians(0.5))
        #expect(GeoCircle(center: points[0][0], radius: radius) == GeoCircle(center: (0, 0), radius: radius))
    }

    @Test func distancesConvert() throws {
        #expect(Distance.kilometers(6378.1)?.radians == 1)
        #expect(abs(try #require(Distance.miles(1)).asKilometers() - 1.609344) < 1e-12)
        #expect(abs(try #require(Distance.degrees(180)).asMiles() - 12_450.658) < 1e-3)
        #expect(Distance.radians(.pi)?.asDegrees() == 180)
    }

    @Test func everyFormOfQueryTakesAShape() throws {
        let sites = try Atlas.sites(at: [(5, 5), (20, 5), (5, 20)])
        try sites.realm?.write {
            sites[1].parent = sites[0]
            sites[1].stops.append(objectsIn: [Atlas.Place((30, 30)), Atlas.Place((1, 1))])
            sites[2].stops.append(Atlas.Place((2, 2)))
        }
        func numbers(_ results: Results<Atlas.Site>) -> [Int] { results.map(\.number) }
        #expect(numbers(sites.filter("place IN %@", box)) == [0])
        #expect(numbers(sites.filter(NSPredicate(format: "NOT place IN %@ AND number > 1", box))) == [2])
        #expect(numbers(sites.where { $0.parent.place.geoWithin(box) }) == [1])
        #expect(numbers(sites.where { $0.stops.geoWithin(box) }) == [1, 2])
        #expect(numbers(sites.filter("ALL stops IN %@", box)) == [0, 2])
        #expect(numbers(sites.where { $0.stops.geoWithin(box).count == 1 }) == [1, 2])
        #expect(sites[1].stops.index(matching: { $0.geoWithin(box) }) == 1)
        #expect(sites.freeze().numbers(in: box) == [0])
        for (format, expected) in [("place IN %@", [0]), ("ANY stops IN %@", [1, 2]), ("parent.place IN %@", [1])] {
            let predicate = NSPredicate(format: format, box)
            #expect(Array(sites).map { $0.detached() }.filter(predicate.evaluate).map(\.number) == expected)
        }
    }

    @Test func whatIsNoPlaceMatchesNothing() throws {
        let sites = try Atlas.sites(at: [(1, 1), (1, 1), (1, 1), (1, 1), (91, 1), (.nan, 1)])
        try sites.realm?.write {
            sites[0].place?.coordinates.append(8848)
            sites[1].place = nil
            sites[2].place?.coordinates.removeLast()
            sites[3].place?.type = "LineString"
        }
        #expect(sites.numbers(in: GeoCircle(center: (0, 0), radiusInRadians: 4)) == [0])
    }

    @Test func resultsAreLiveAndObservable() async throws {
        let sites = try Atlas.sites(at: [(5, 5), (20, 5)])
        let inside = sites.where { $0.place.geoWithin(box) }
        var updates = inside.changes().makeAsyncIterator()
        #expect(await updates.next()?.collection.count == 1)
        try sites.realm?.write { sites[1].place?.coordinates[1] = 6 }
        #expect(await updates.next()?.insertions == [1])
        try sites.realm?.write { sites[0].place?.type = "" }
        #expect(await updates.next()?.deletions == [0])
        try sites.realm?.write {
            sites[1].place = Atlas.Place((50, 50))
            #expect(inside.isEmpty)
        }
        #expect(await updates.next()?.deletions == [0])
    }

    @Test func aPolygonThatIsNotValidIsRefusedByTheQuery() throws {
        let sites = try Atlas.sites(at: [])
        let outline = Atlas.square(0, 9)
        let faults: [(rings: [[(Double, Double)]], words: String)] = [
            ([[(0, 0), (5, 5), (0, 5), (5, 0), (0, 0)]], "crosses or touches itself"),
            ([[(0, 0), (2, 2), (4, 4), (4, 0), (2, 2), (0, 4), (0, 0)]], "crosses or touches itself"),
            ([[(0, 0), (0, 9), (0, 4), (5, 5), (0, 0)]], "crosses or touches itself"),
            ([[(0, 0), (1, 1), (1, 1), (0, 0)]], "three different corners"),
            ([[(0, 0), (0, 180), (40, 90), (0, 0)]], "opposite places"),
            ([outline, Atlas.square(20, 21)], "hole 1 is outside"),
            ([outline, Atlas.square(-1, 10)], "hole 1 is outside"),
            ([outline, Atlas.square(8, 10)], "a hole crosses"),
            ([outline, Atlas.square(1, 8), Atlas.square(2, 3)], "hole 2 is inside hole 1"),
            ([outline, Atlas.square(2, 3), Atlas.square(2, 3)], "hole 1 is inside hole 2"),
        ]
        for (rings, words) in faults {
            let polygon = try #require(GeoPolygon(outerRing: rings[0], holes: Array(rings.dropFirst())))
            let error = #expect(throws: Realm.Error.self, "\(rings)") { try sites.matching("place IN %@", polygon) }
            #expect(error?.description.contains(words) == true, "\(rings)")
        }
        let touching = GeoPolygon(outerRing: outline, holes: Atlas.square(0, 2), Atlas.square(2, 4))
        #expect(sites.numbers(in: touching) == [])
    }

    @Test(arguments: [
        ("label IN %@", "a place must be"), ("parent IN %@", "a place must be"), ("number IN %@", "a place must be"),
        ("place == %@", "must follow a key path and IN"), ("%@ IN stops", "must follow"), ("stops IN %@", "needs ANY"),
    ])
    func aShapeInTheWrongPlaceIsRefused(format: String, words: String) throws {
        let error = #expect(throws: Realm.Error.self) { try Atlas.sites(at: []).matching(format, box) }
        #expect(error?.description.contains(words) == true)
    }

    @Test func aTypedQueryOnAnotherClassTraps() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            _ = try Atlas.sites(at: []).where { $0.label.geoWithin(GeoCircle(center: (0, 0), radiusInRadians: 1)!) }
        }
        #expect(trapMessage(result).contains("'label' is of type Label, but a place must be"))
    }
}
