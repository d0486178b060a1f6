internal import CRuntime

/// Recognizes types that were compiled without reflection, which shows as no error but as fields that are missing.
package enum Reflection {
    /// Whether the stored properties of a class or struct, or the payloads of an enum, have no metadata.
    package static func lacksMetadata(_ type: Any.Type) -> Bool {
        guard let descriptor = objectdb_typeDescriptor(unsafeBitCast(type, to: UnsafeRawPointer.self)) else {
            return type is AnyClass
        }
        // A descriptor points to its field records at byte 16. It counts its own fields, or its cases with a payload,
        // in 24 bits at byte 20, or for a class at byte 36.
        let count = descriptor.load(fromByteOffset: type is AnyClass ? 36 : 20, as: UInt32.self) & 0xff_ffff
        return count > 0 && descriptor.load(fromByteOffset: 16, as: Int32.self) == 0
    }

    /// The mirrors of a value's type and of its superclasses, in that order.
    package static func mirrors(of value: Any) -> [Mirror] {
        Array(sequence(first: Mirror(reflecting: value), next: \.superclassMirror))
    }

    /// Whether the mirror of a class or struct misses stored properties or their names.
    package static func isIncomplete(_ mirror: Mirror) -> Bool {
        guard mirror.displayStyle == .class || mirror.displayStyle == .struct else { return false }
        return lacksMetadata(mirror.subjectType) || mirror.children.contains { $0.label?.isEmpty != false }
    }

    /// What to tell the user about a type whose properties cannot be found.
    package static func complaint(about type: Any.Type) -> String {
        "The \(type is AnyClass ? "class" : "struct") '\(String(reflecting: type))' was compiled without reflection "
            + "names or metadata, which ObjectDB needs to find its properties. Build its module without "
            + "-disable-reflection-names and -disable-reflection-metadata."
    }
}
