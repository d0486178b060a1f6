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
        let name = String(reflecting: type)
        let hidden = DatabaseError(
            .unsupported,
            "The class '\(name)' was compiled without reflection names or metadata, which ObjectDB needs to find its "
                + "properties. Build its module without -disable-reflection-names and -disable-reflection-metadata.")
        let classes = sequence(first: type as AnyClass, next: _getSuperclass).prefix { $0 != ObjectBase.self }
        if classes.contains(where: lacksFieldRecords) { throw hidden }

        var fields: [StoredField] = []
        for index in count(in: ObjectBase.self)..<count(in: type) {
            var info = ObjectDBFieldInfo()
            let fieldType = swift_reflectionMirror_recursiveChildMetadata(metadata(of: type), index, &info)
            defer { info.freeName?(info.name) }
            guard let label = info.name, label.pointee != 0 else { throw hidden }
            let offset = swift_reflectionMirror_recursiveChildOffset(metadata(of: type), index)
            guard let fieldType, offset >= 0 else {
                throw DatabaseError(
                    .unsupported, "This Swift runtime's reflection lays out '\(name)' in a way that is not known.")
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

    /// A class's descriptor points to its field records at byte 16, and counts its own stored properties at byte 36.
    private static func lacksFieldRecords(_ type: AnyClass) -> Bool {
        guard let descriptor = objectdb_typeDescriptor(metadata(of: type)) else { return true }
        return descriptor.load(fromByteOffset: 16, as: Int32.self) == 0
            && descriptor.load(fromByteOffset: 36, as: UInt32.self) > 0
    }
}
