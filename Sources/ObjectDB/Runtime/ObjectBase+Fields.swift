import ObjectDBCore

extension Reflection {
    /// The fields that a model class and its superclasses add to `ObjectBase`, the superclasses' first.
    ///
    /// It throws if any is hidden, since a property that goes unseen would never be stored.
    static func ownFields(of type: ObjectBase.Type) throws(DatabaseError) -> [Field] {
        let hidden = DatabaseError(.unsupported, complaint(about: type))
        let classes = sequence(first: type as AnyClass, next: _getSuperclass).prefix { $0 != ObjectBase.self }
        if classes.contains(where: lacksMetadata) { throw hidden }
        guard let fields = fields(of: type, after: fieldCount(of: ObjectBase.self)) else {
            throw DatabaseError(
                .unsupported,
                "This Swift runtime's reflection lays out '\(String(reflecting: type))' in a way that ObjectDB does "
                    + "not know.")
        }
        if fields.contains(where: \.name.isEmpty) { throw hidden }
        return fields
    }
}
