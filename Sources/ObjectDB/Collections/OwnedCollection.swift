import ObjectDBCore

/// A list, a set or a map: a collection that is a property of an object, and becomes managed along with it.
protocol OwnedCollection: AnyObject {
    /// Nil while the collection is unmanaged.
    var managed: ManagedCollection? { get }
    var unmanagedDatums: [_Datum] { get }
    /// Nil unless it is a map.
    var unmanagedKeys: [String]? { get }

    /// Drops the contents, which have been stored, and reads and writes through `managed` from now on.
    func becomeManaged(_ managed: ManagedCollection)
}

extension OwnedCollection {
    var unmanagedKeys: [String]? { nil }

    /// Replaces the contents of a managed collection, and returns false if this one is not managed.
    func assignIfManaged(_ datum: _Datum) -> Bool {
        managed?.edit { stored, writer throws(DatabaseError) in
            try writer.assign(datum, to: stored.column, at: stored.owner)
        }
        return managed != nil
    }

    /// Empties a managed collection, and returns false if this one is not managed.
    func clearIfManaged() -> Bool {
        managed?.edit { stored, _ in stored.remove(0..<stored.count) }
        return managed != nil
    }
}

extension RealmCollectionValue {
    /// The elements of an untyped sequence, or nil if it is not one or any of them does not suit this type.
    static func converting(elementsOf datum: _Datum) -> [Self]? {
        guard let datums = datum.isNull ? [] : datum.elements else { return nil }
        let elements: [Self] = datums.compactMap(converting)
        return elements.count == datums.count ? elements : nil
    }
}
