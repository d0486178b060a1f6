import ObjectDBCore

/// The polygon of four corners that have two latitudes and two longitudes.
///
/// Its top and bottom are great circles, which bend toward the nearer pole, and they go the shorter way round.
public final class GeoBox: GeoShape, RLMGeospatial, Hashable {
    /// The corner in the south-west.
    public let bottomLeft: GeoPoint
    /// The corner in the north-east.
    public let topRight: GeoPoint

    /// Creates the box between two opposite corners.
    public init(bottomLeft: GeoPoint, topRight: GeoPoint) {
        self.bottomLeft = bottomLeft
        self.topRight = topRight
    }

    /// Creates the box between two pairs of a latitude and a longitude, or nil if either is not a point.
    public convenience init?(bottomLeft: (Double, Double), topRight: (Double, Double)) {
        guard let first = GeoPoint(bottomLeft), let second = GeoPoint(topRight) else { return nil }
        self.init(bottomLeft: first, topRight: second)
    }

    public static func == (left: GeoBox, right: GeoBox) -> Bool {
        left.bottomLeft == right.bottomLeft && left.topRight == right.topRight
    }

    public func hash(into hasher: inout Hasher) { hasher.combine([bottomLeft, topRight]) }

    func region() throws(DatabaseError) -> Region {
        let corners = [(bottomLeft, bottomLeft), (bottomLeft, topRight), (topRight, topRight), (topRight, bottomLeft)]
        return try Region(
            outline: corners.compactMap { SpherePoint(latitude: $0.latitude, longitude: $1.longitude) }, holes: [])
    }
}
