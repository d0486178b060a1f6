import ObjectDBCore

/// A place on the earth, to build the shapes of a geospatial query from. It cannot be stored.
public final class GeoPoint: Hashable, Sendable {
    /// Degrees north, from -90 to 90.
    public let latitude: Double
    /// Degrees east, from -180 to 180.
    public let longitude: Double
    /// The height of the place, of which queries take no notice.
    public let altitude: Double
    let position: SpherePoint

    /// Creates a point, or nil if a coordinate is out of its range, the altitude is negative, or any of them is NaN.
    public init?(latitude: Double, longitude: Double, altitude: Double = 0) {
        guard let position = SpherePoint(latitude: latitude, longitude: longitude), altitude >= 0 else { return nil }
        self.latitude = latitude
        self.longitude = longitude
        self.altitude = altitude
        self.position = position
    }

    convenience init?(_ pair: (Double, Double)) {
        self.init(latitude: pair.0, longitude: pair.1)
    }

    public static func == (left: GeoPoint, right: GeoPoint) -> Bool {
        (left.latitude, left.longitude, left.altitude) == (right.latitude, right.longitude, right.altitude)
    }

    public func hash(into hasher: inout Hasher) { hasher.combine(position) }
}
