import ObjectDB

/// Models with places.
enum Atlas {
    typealias Pair = (latitude: Double, longitude: Double)

    final class Place: EmbeddedObject {
        @Persisted var type = "Point"
        @Persisted var coordinates: List<Double>

        convenience init(_ pair: Pair) {
            self.init()
            coordinates.append(objectsIn: [pair.longitude, pair.latitude])
        }
    }

    final class Label: EmbeddedObject {
        @Persisted var type: String
        @Persisted var coordinates: List<Int>
    }

    final class Site: Object {
        @Persisted var number: Int
        @Persisted var place: Place?
        @Persisted var stops: List<Place>
        @Persisted var label: Label?
        @Persisted var parent: Site?
    }

    /// A site at each place, numbered from zero.
    static func sites(at pairs: [Pair]) throws -> Results<Site> {
        let realm = try makeRealm(Site.self)
        try realm.write {
            for (number, pair) in pairs.enumerated() { realm.create(Site.self, value: [number, Place(pair)]) }
        }
        return realm.objects(Site.self)
    }

    /// A closed ring of the corners of a square.
    static func square(_ low: Double, _ high: Double) -> [(Double, Double)] {
        [(low, low), (low, high), (high, high), (high, low), (low, low)]
    }
}

extension Results<Atlas.Site> {
    func numbers(in shape: (some RLMGeospatial)?) -> [Int]? {
        shape.map { shape in self.where { $0.place.geoWithin(shape) }.map(\.number) }
    }
}
