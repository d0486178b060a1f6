/// The shorter part of the great circle through two places.
struct Arc: Hashable, Sendable {
    let start: SpherePoint
    let end: SpherePoint
    let middle: SpherePoint
    /// Of length one, at right angles to the circle's plane.
    private let normal: Vector

    /// Nil if the places are opposite, so that no way between them is the shortest. They must not be the same.
    init?(from start: SpherePoint, to end: SpherePoint) {
        guard let middle = SpherePoint(toward: start.vector + end.vector) else { return nil }
        self.start = start
        self.end = end
        self.middle = middle
        // The product of the two ends would lose most of its digits for a short arc.
        let product = middle.vector.cross(end.vector - start.vector)
        normal = product / product.length
    }

    /// Whether the place is on the arc, its ends included.
    func contains(_ point: SpherePoint) -> Bool {
        guard side(of: point) == 0 else { return false }
        // From between them, the ends are more than a right angle apart.
        return (start.vector - point.vector).dot(end.vector - point.vector) <= 0 || point.isSame(as: start)
            || point.isSame(as: end)
    }

    /// Whether each arc goes from one side of the other to its other side. Touching is not crossing.
    func crosses(_ other: Arc) -> Bool {
        // Two great circles meet twice, and the last test tells whether both arcs pass the same of those places.
        let side = side(of: other.end)
        return side != 0 && self.side(of: other.start) == -side && other.side(of: end) == -side
            && other.side(of: start) == side
    }

    /// 1 on the left, -1 on the right, and 0 on the great circle.
    private func side(of point: SpherePoint) -> Int {
        let height = normal.dot(point.vector)
        return abs(height) <= SpherePoint.tolerance ? 0 : height > 0 ? 1 : -1
    }
}

extension [Arc] {
    /// Whether `test` holds for any two positions, the lower first, whose arcs are near enough to meet.
    ///
    /// It sweeps along one direction, so that an outline of thousands of arcs does not cost every pair of them.
    func containsNearPair(where test: (Int, Int) -> Bool) -> Bool {
        // Outlines follow meridians and parallels, so the direction follows neither.
        let direction = Vector(0.48, 0.6, 0.64)
        let spans = enumerated().map { position, arc in
            let centre = direction.dot(arc.middle.vector)
            let reach = (arc.start.vector - arc.middle.vector).length + 2 * SpherePoint.tolerance
            return (position: position, low: centre - reach, high: centre + reach)
        }.sorted { $0.low < $1.low }
        return spans.indices.contains { index in
            let first = spans[index]
            return spans[(index + 1)...].prefix { $0.low <= first.high }.contains {
                test(Swift.min(first.position, $0.position), Swift.max(first.position, $0.position))
            }
        }
    }
}
