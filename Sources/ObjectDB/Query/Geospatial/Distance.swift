/// A length along the surface of the earth, which is taken for a sphere of radius 6,378.1 km.
public final class Distance: Hashable, Sendable {
    private static let kilometersPerRadian: Double = 6378.1
    private static let milesPerRadian: Double = kilometersPerRadian / 1.609344
    private static let degreesPerRadian: Double = 180 / .pi

    /// The angle that the length makes at the centre of the earth.
    public let radians: Double

    private init(radians: Double) {
        self.radians = radians
    }

    /// A distance in radians. Nil if it is negative or NaN.
    public static func radians(_ radians: Double) -> Distance? { radians >= 0 ? Distance(radians: radians) : nil }

    /// A distance in degrees of a great circle. Nil if it is negative or NaN.
    public static func degrees(_ degrees: Double) -> Distance? { radians(degrees / degreesPerRadian) }

    /// A distance in kilometres. Nil if it is negative or NaN.
    public static func kilometers(_ kilometers: Double) -> Distance? { radians(kilometers / kilometersPerRadian) }

    /// A distance in miles of 1,609.344 m. Nil if it is negative or NaN.
    public static func miles(_ miles: Double) -> Distance? { radians(miles / milesPerRadian) }

    /// The distance in degrees of a great circle.
    public func asDegrees() -> Double { radians * Self.degreesPerRadian }

    /// The distance in kilometres.
    public func asKilometers() -> Double { radians * Self.kilometersPerRadian }

    /// The distance in miles.
    public func asMiles() -> Double { radians * Self.milesPerRadian }

    public static func == (left: Distance, right: Distance) -> Bool { left.radians == right.radians }

    public func hash(into hasher: inout Hasher) { hasher.combine(radians) }
}
