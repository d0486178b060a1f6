import ObjectDBCore

/// A shape that a query can look for places in: a ``GeoCircle``, a ``GeoBox`` or a ``GeoPolygon``.
///
/// A place is an embedded object with a `type` of "Point" and a list of `coordinates`, longitude first.
///
/// ```swift
/// final class Point: EmbeddedObject {
///     @Persisted var type = "Point"
///     @Persisted var coordinates: List<Double>
/// }
///
/// final class Park: Object {
///     @Persisted var location: Point?
/// }
///
/// if let radius = Distance.kilometers(5), let circle = GeoCircle(center: (59.91, 10.75), radius: radius) {
///     print(realm.objects(Park.self).where { $0.location.geoWithin(circle) }.count)
/// }
/// ```
public protocol RLMGeospatial: Sendable {}

/// What the library's own shapes can do beyond ``RLMGeospatial``.
protocol GeoShape {
    func region() throws(DatabaseError) -> Region
}

// A place is an embedded object with a `type` of "Point", and a `List<Double>` of `coordinates`, longitude first.

extension Query where T: EmbeddedObject {
    /// Whether the place is in the shape or on its boundary. No index serves it.
    public func geoWithin<U: RLMGeospatial>(_ shape: U) -> Query<Bool> { compared(.in, to: shape) }
}

extension Query where T: OptionalProtocol, T.Wrapped: EmbeddedObject {
    /// Whether the place is in the shape or on its boundary. Nil is not. No index serves it.
    public func geoWithin<U: RLMGeospatial>(_ shape: U) -> Query<Bool> { compared(.in, to: shape) }
}

extension Query where T: RealmCollection, T.Element: EmbeddedObject {
    /// Whether any of the places is in the shape or on its boundary. No index serves it.
    public func geoWithin<U: RLMGeospatial>(_ shape: U) -> Query<Bool> { compared(.in, to: shape) }
}
