import ObjectDBCore

/// The places within a ring of great circles, less those within its holes.
///
/// A ring encloses its smaller side, whichever way it winds. A query traps if a ring meets itself, or if a hole is
/// outside the outer ring or inside another hole.
public final class GeoPolygon: GeoShape, RLMGeospatial, Hashable {
    /// The corners of the outline, with the first once more at the end.
    public let outerRing: [GeoPoint]
    /// The rings that are cut out. Nil if there is none.
    public let holes: [[GeoPoint]]?

    /// Creates a polygon, or nil if a ring has fewer than four points or does not end with its first.
    public init?(outerRing: [GeoPoint], holes: [[GeoPoint]]? = nil) {
        guard ([outerRing] + (holes ?? [])).allSatisfy({ $0.count >= 4 && $0.first == $0.last }) else { return nil }
        self.outerRing = outerRing
        self.holes = holes?.isEmpty == true ? nil : holes
    }

    /// Creates a polygon with each hole as an argument of its own, or nil if a ring is too short or not closed.
    @_disfavoredOverload
    public convenience init?(outerRing: [GeoPoint], holes: [GeoPoint]...) {
        self.init(outerRing: outerRing, holes: Optional(holes))
    }

    /// Creates a polygon from pairs of a latitude and a longitude, or nil if a pair or a ring is not valid.
    public convenience init?(outerRing: [(Double, Double)], holes: [[(Double, Double)]] = []) {
        let pairs = [outerRing] + holes
        let rings = pairs.map { $0.compactMap(GeoPoint.init) }
        guard rings.map(\.count) == pairs.map(\.count) else { return nil }
        self.init(outerRing: rings[0], holes: Array(rings.dropFirst()))
    }

    /// Creates a polygon from pairs, with each hole as an argument of its own, or nil if any is not valid.
    @_disfavoredOverload
    public convenience init?(outerRing: [(Double, Double)], holes: [(Double, Double)]...) {
        self.init(outerRing: outerRing, holes: holes)
    }

    public static func == (left: GeoPolygon, right: GeoPolygon) -> Bool {
        left.outerRing == right.outerRing && left.holes == right.holes
    }

    public func hash(into hasher: inout Hasher) { hasher.combine(outerRing) }

    func region() throws(DatabaseError) -> Region {
        try Region(outline: outerRing.map(\.position), holes: (holes ?? []).map { $0.map(\.position) })
    }
}
