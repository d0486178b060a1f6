import Glibc

/// A closed line of arcs that does not meet itself. It encloses its smaller side, whichever way it winds.
struct Ring: Hashable, Sendable {
    enum Side {
        case inside, onEdge, outside
    }

    /// How near to half the sphere a ring's area must be for its winding to decide.
    private static let tieTolerance: Double = 1e-9

    let arcs: [Arc]
    /// A circle around the ring, which settles most places at once. A ring too large for one has no centre.
    private let centre: SpherePoint?
    private let reach: Double

    /// - Parameter corners: The last may repeat the first, and any may repeat the one before it.
    init(_ corners: [SpherePoint]) throws(DatabaseError) {
        var distinct: [SpherePoint] = []
        for corner in corners where distinct.last?.isSame(as: corner) != true { distinct.append(corner) }
        while distinct.count > 1, distinct[0].isSame(as: distinct[distinct.count - 1]) { distinct.removeLast() }
        guard distinct.count >= 3 else { throw .invalidPolygon("a ring has fewer than three different corners") }

        arcs = zip(distinct, distinct.dropFirst() + [distinct[0]]).compactMap(Arc.init(from:to:))
        guard arcs.count == distinct.count else {
            throw .invalidPolygon("an edge joins opposite places, so it could run any way. Add a corner between them")
        }
        let mean = SpherePoint(toward: distinct.reduce(.zero) { $0 + $1.vector })
        reach = distinct.reduce(0) { max($0, ($1.vector - (mean?.vector ?? .zero)).length) } + 2 * SpherePoint.tolerance
        // Only a circle within a hemisphere, where the reach is below √2, holds the arcs between its places too.
        centre = reach < 1.4 ? mean : nil
        guard !arcs.containsNearPair(where: meet) else { throw .invalidPolygon("a ring crosses or touches itself") }
    }

    func side(of point: SpherePoint) -> Side {
        if let centre, (point.vector - centre.vector).length > reach { return .outside }
        // Each term is half the signed area of the triangle that an arc makes with the place opposite the point. The
        // sum is, in size, half the area of the side that the point is not on.
        var sum: Double = 0
        for arc in arcs {
            if arc.contains(point) { return .onEdge }
            let (toStart, toEnd) = (arc.start.vector - point.vector, arc.end.vector - point.vector)
            sum += atan2(point.vector.dot(toStart.cross(toEnd)), toStart.dot(toEnd))
        }
        // A ring that halves the sphere encloses its left side.
        return abs(sum + Self.tieTolerance) > .pi ? .inside : .outside
    }

    /// Whether two arcs share more than the corner between neighbours.
    private func meet(_ first: Int, _ second: Int) -> Bool {
        let (earlier, later) = (arcs[first], arcs[second])
        // Every corner starts an arc, so the ends need no test of their own.
        return earlier.crosses(later) || second - first != 1 && earlier.contains(later.start)
            || second - first != arcs.count - 1 && later.contains(earlier.start)
    }
}

extension DatabaseError {
    static func invalidPolygon(_ cause: String) -> DatabaseError {
        DatabaseError(.invalidQuery, "The polygon is not valid: \(cause).")
    }
}
