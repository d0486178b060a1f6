internal import CRuntime
import ObjectDBCore

/// A stored property of a class, as the runtime's reflection describes it.
struct StoredField {
    let name: String
    let type: Any.Type
    let offset: Int

    /// The fields that a model class and its superclasses add to `ObjectBase`, the superclasses' first.
    ///
    /// It throws if any is hidden, since a property that goes unseen would never be stored.
    static func all(of type: ObjectBase.Type) throws(DatabaseError) -> [StoredField] {
        let hidden = DatabaseError(.unsupported, Reflection.complaint(about: type))
        let classes = sequence(first: type as AnyClass, next: _getSuperclass).prefix { $0 != ObjectBase.self }
        if classes.contains(where: Reflection.lacksMetadata) { throw hidden }

        var fields: [StoredField] = []
        for index in count(in: ObjectBase.self)..<count(in: type) {
            var info = ObjectDBFieldInfo()
            let fieldType = swift_reflectionMirror_recursiveChildMetadata(metadata(of: type), index, &info)
            defer { info.freeName?(info.name) }
            guard let label = info.name, label.pointee != 0 else { throw hidden }
            let offset = swift_reflectionMirror_recursiveChildOffset(metadata(of: type), index)
            guard let fieldType, offset >= 0 else {
                throw DatabaseError(
                    .unsupported,
                    "This Swift runtime's reflection lays out '\(String(reflecting: type))' in a way that ObjectDB does "
                        + "not know.")
            }
            fields.append(
                StoredField(
                    name: String(cString: label), type: unsafeBitCast(fieldType, to: Any.Type.self), offset: offset))
        }
        return fields
    }

    private static func count(in type: AnyClass) -> Int { swift_reflectionMirror_recursiveCount(metadata(of: type)) }

    private static func metadata(of type: Any.Type) -> UnsafeRawPointer {
        unsafeBitCast(type, to: UnsafeRawPointer.self)
    }
}
