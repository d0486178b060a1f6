import ObjectDBCore

/// The places that are at most some distance from a point.
public final class GeoCircle: GeoShape, RLMGeospatial, Hashable {
    /// The point that distances are measured from.
    public let center: GeoPoint
    /// The radius, as an angle at the centre of the earth.
    public let radians: Double

    /// Creates the circle around a point.
    public init(center: GeoPoint, radius: Distance) {
        self.center = center
        radians = radius.radians
    }

    /// Creates the circle around a point, or nil if the radius is negative or NaN.
    public convenience init?(center: GeoPoint, radiusInRadians: Double) {
        guard let radius = Distance.radians(radiusInRadians) else { return nil }
        self.init(center: center, radius: radius)
    }

    /// Creates the circle around a latitude and a longitude, or nil if they are not a point.
    public convenience init?(center: (Double, Double), radius: Distance) {
        self.init(center: center, radiusInRadians: radius.radians)
    }

    /// Creates the circle around a latitude and a longitude, or nil if they or the radius are not valid.
    public convenience init?(center: (Double, Double), radiusInRadians: Double) {
        guard let point = GeoPoint(center) else { return nil }
        self.init(center: point, radiusInRadians: radiusInRadians)
    }

    public static func == (left: GeoCircle, right: GeoCircle) -> Bool {
        left.center == right.center && left.radians == right.radians
    }

    public func hash(into hasher: inout Hasher) { hasher.combine(center) }

    func region() -> Region { Region(around: center.position, radians: radians) }
}
