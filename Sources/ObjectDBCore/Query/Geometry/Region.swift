/// A part of a sphere's surface, with its boundary.
package struct Region: Hashable, Sendable {
    private enum Shape: Hashable {
        case circle(centre: SpherePoint, radians: Double)
        case polygon(outline: Ring, holes: [Ring])
    }

    private let shape: Shape

    /// The places that are at most an angle away from one.
    package init(around centre: SpherePoint, radians: Double) {
        shape = .circle(centre: centre, radians: radians)
    }

    /// A polygon whose edges are great circles. It throws unless the holes lie in the outline, and none in another.
    package init(outline corners: [SpherePoint], holes holeCorners: [[SpherePoint]]) throws(DatabaseError) {
        let outline = try Ring(corners)
        let holes = try holeCorners.map(Ring.init)
        let arcs = ([outline] + holes).flatMap(\.arcs)
        if !holes.isEmpty, arcs.containsNearPair(where: { arcs[$0].crosses(arcs[$1]) }) {
            throw .invalidPolygon("a hole crosses the outer ring or another hole")
        }
        for (position, hole) in holes.enumerated() {
            // Rings may touch, so one corner would not tell on which side the rest is.
            let samples = hole.arcs.flatMap { [$0.start, $0.middle] }
            guard samples.allSatisfy({ outline.side(of: $0) != .outside }) else {
                throw .invalidPolygon("hole \(position + 1) is outside the outer ring")
            }
            for other in holes.indices where other != position {
                let sides = samples.map(holes[other].side(of:))
                guard sides.contains(.inside) || !sides.contains(.outside) else { continue }
                throw .invalidPolygon("hole \(position + 1) is inside hole \(other + 1)")
            }
        }
        shape = .polygon(outline: outline, holes: holes)
    }

    /// How many edges a test of one place may look at.
    var edgeCount: Int {
        guard case .polygon(let outline, let holes) = shape else { return 1 }
        return holes.reduce(outline.arcs.count) { $0 + $1.arcs.count }
    }

    func contains(_ point: SpherePoint) -> Bool {
        switch shape {
        case .circle(let centre, let radians): centre.angle(to: point) <= radians + SpherePoint.tolerance
        case .polygon(let outline, let holes):
            outline.side(of: point) != .outside && !holes.contains { $0.side(of: point) == .inside }
        }
    }
}
