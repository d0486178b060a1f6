import Foundation
import ObjectDB
import TestSupport
import Testing

/// Random shapes against school formulas that share nothing with the engine's: the haversine, and ray casting on a map.
@Suite struct GeometryTests {
    typealias Pair = Atlas.Pair

    /// The gnomonic map around a place, on which great circles are straight.
    private struct Chart {
        typealias Point = (x: Double, y: Double)

        let centre: Pair

        /// The place that lies at a point of the map.
        func place(at point: Point) -> Pair {
            let north = centre.latitude * .pi / 180
            let outward = cos(north) - point.y * sin(north)
            let latitude = atan2(sin(north) + point.y * cos(north), hypot(point.x, outward))
            return (latitude * 180 / .pi, remainder(centre.longitude + atan2(point.x, outward) * 180 / .pi, 360))
        }

        static func encloses(_ corners: [Point], _ point: Point) -> Bool {
            zip(corners, corners.dropFirst()).count { a, b in
                (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
            } % 2 == 1
        }
    }

    static let centres: [[Double]] = [[48, 11], [0, 180], [-17, -179.9999], [90, 0], [-90, 77], [89.9999, -120]]
    /// In radians: from a few metres to most of a hemisphere.
    private let sizes = [1e-6, 0.01, 0.5, 6]

    private func haversine(_ a: Pair, _ b: Pair) -> Double {
        let degree = Double.pi / 180
        let along = pow(sin((b.latitude - a.latitude) * degree / 2), 2)
        let across = pow(sin((b.longitude - a.longitude) * degree / 2), 2)
        return 2 * asin(sqrt(along + cos(a.latitude * degree) * cos(b.latitude * degree) * across))
    }

    private func scatter(_ size: Double, using random: inout SeededRandom) -> [Chart.Point] {
        (0..<200).map { _ in (.random(in: -size...size, using: &random), .random(in: -size...size, using: &random)) }
    }

    /// A closed ring whose corners go round the origin, each at a distance of its own.
    private func star(_ radii: ClosedRange<Double>, using random: inout SeededRandom) -> [Chart.Point] {
        let count = 6 + random.int(below: 20)
        let corners: [Chart.Point] = (0..<count).map { step in
            let (angle, radius) = (2 * .pi * Double(step) / Double(count), Double.random(in: radii, using: &random))
            return (radius * cos(angle), radius * sin(angle))
        }
        return random.oneIn(2) ? corners + [corners[0]] : [corners[0]] + corners.reversed()
    }

    private func opposite(_ pair: Pair) -> Pair { (-pair.latitude, remainder(pair.longitude + 180, 360)) }

    @Test(arguments: centres) func circlesAgreeWithTheHaversine(centre: [Double]) throws {
        var random = SeededRandom(seed: 1)
        let chart = Chart(centre: (centre[0], centre[1]))
        let near = sizes.flatMap { scatter($0, using: &random) }.map(chart.place)
        let places = near + near.map(opposite)
        let sites = try Atlas.sites(at: places)
        for radius in [0.7e-6, 0.007, 0.4, 1.3, 2.8, 4] {
            let expected = places.indices.filter { haversine(chart.centre, places[$0]) <= radius }
            #expect(expected.count > 20)
            #expect(
                sites.numbers(in: GeoCircle(center: chart.centre, radiusInRadians: radius)) == expected, "\(radius)")
        }
    }

    @Test(arguments: centres) func polygonsAgreeWithRayCasting(centre: [Double]) throws {
        var random = SeededRandom(seed: 2)
        let chart = Chart(centre: (centre[0], centre[1]))
        for size in sizes {
            let points = [(0, 0)] + scatter(size, using: &random)
            let places = points.map(chart.place)
            // The far side of the earth is in none of them.
            let sites = try Atlas.sites(at: places + places.map(opposite))
            for round in 0..<6 {
                let outline = star(0.5 * size...size, using: &random)
                let holes = round % 2 == 0 ? [] : [star(0.1 * size...0.4 * size, using: &random)]
                let expected = points.indices.filter { position in
                    Chart.encloses(outline, points[position])
                        && !holes.contains { Chart.encloses($0, points[position]) }
                }
                let polygon = GeoPolygon(outerRing: outline.map(chart.place), holes: holes.map { $0.map(chart.place) })
                #expect(expected.count > 20)
                #expect(sites.numbers(in: polygon) == expected, "size \(size), round \(round)")
            }
        }
    }

    @Test func aBoxGoesTheShorterWayAndBendsTowardThePole() throws {
        let sites = try Atlas.sites(at: [(45, 180), (45, -180), (45, 0), (51, 179), (40.5, -179), (45, 149)])
        #expect(sites.numbers(in: GeoBox(bottomLeft: (40, 150), topRight: (50, -150))) == [0, 1, 3])
    }

    @Test func aPoleIsOnePlaceWhateverItsLongitude() throws {
        let sites = try Atlas.sites(at: [(90, 0), (90, 123), (85, 10), (85, 40), (-90, 5)])
        #expect(sites.numbers(in: GeoCircle(center: (90, -60), radiusInRadians: 0)) == [0, 1])
        #expect(sites.numbers(in: GeoBox(bottomLeft: (80, 0), topRight: (90, 20))) == [0, 1, 2])
    }

    @Test func theBoundaryBelongsToTheShape() throws {
        let sites = try Atlas.sites(at: [(0, 0), (0, 4), (4, 9), (3, 3), (4, 6), (4, 4), (-1e-9, 4)])
        let polygon = GeoPolygon(outerRing: Atlas.square(0, 9), holes: Atlas.square(3, 6))
        #expect(sites.numbers(in: polygon) == [0, 1, 2, 3, 4])
    }

    @Test func aRingAroundTheEarthEnclosesItsSmallerSide() throws {
        let sites = try Atlas.sites(at: [(90, 0), (20, 33), (-20, -140), (-90, 0)])
        func ring(at latitude: Double) -> [(Double, Double)] { [0, 90, 180, -90, 0].map { (latitude, $0) } }
        #expect(sites.numbers(in: GeoPolygon(outerRing: ring(at: 0.01).reversed())) == [0, 1])
        #expect(sites.numbers(in: GeoPolygon(outerRing: ring(at: -0.01))) == [2, 3])
        // Of two halves, it is the one on the left.
        #expect(sites.numbers(in: GeoPolygon(outerRing: ring(at: 0))) == [0, 1])
        #expect(sites.numbers(in: GeoPolygon(outerRing: ring(at: 0).reversed())) == [2, 3])
    }
}
