// A place is an object in the form of a GeoJSON point.

extension Region {
    static let kindName: String = "type"
    static let coordinatesName: String = "coordinates"

    /// Whether the members of an object make it a place within the region. What is no valid place is in none.
    /// - Parameter coordinates: The longitude, the latitude, and anything else.
    func contains(kind: Value, coordinates: [Value]) -> Bool {
        guard case .string(let name) = kind, name == "Point" || name.lowercased() == "point", coordinates.count >= 2,
            case .double(let longitude) = coordinates[0], case .double(let latitude) = coordinates[1]
        else { return false }
        return SpherePoint(latitude: latitude, longitude: longitude).map(contains) ?? false
    }

    /// Whether something that is not a row is a place within the region.
    func contains(_ subject: Subject) throws(DatabaseError) -> Bool {
        var identities: [NestedValue: Value] = [:]
        let kind = try subject.following([.property(Self.kindName)]).values(identities: &identities)
        let coordinates = try subject.following([.property(Self.coordinatesName)]).values(identities: &identities)
        return contains(kind: kind.first ?? .null, coordinates: coordinates)
    }
}
