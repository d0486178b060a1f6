internal import CRuntime
import ObjectDBCore

/// Finds the program's model classes. Without the Objective-C runtime, that means reading Swift's own type records.
enum LoadedClasses {
    struct Found {
        let type: ObjectBase.Type
        /// False for a class that is nested, local or private.
        let isTopLevel: Bool
    }

    /// Swift 6.3's section table has version 5, with the type records in words 8 and 9. Later versions only add fields
    /// at the end, so anything that is not a plausible later version is not a section table as we know it.
    private static let knownVersions: Range<UInt> = 5..<100

    /// Every subclass of `ObjectBase` that is not generic, in the images loaded by now.
    static func models() throws(DatabaseError) -> [Found] {
        var tables: [UnsafeRawPointer] = []
        withUnsafeMutablePointer(to: &tables) { tables in
            swift_enumerateAllMetadataSections(
                { table, tables in
                    if let table { tables?.assumingMemoryBound(to: [UnsafeRawPointer].self).pointee.append(table) }
                    return true
                }, tables)
        }
        return try models(inSectionTables: tables)
    }

    static func models(inSectionTables tables: [UnsafeRawPointer]) throws(DatabaseError) -> [Found] {
        var found: [Found] = []
        for table in tables {
            let words = table.assumingMemoryBound(to: UInt.self)
            guard knownVersions.contains(words[0]) else {
                throw DatabaseError(
                    .unsupported,
                    "This Swift runtime lists its types in a way that ObjectDB does not know. "
                        + "Name the model classes in the configuration's objectTypes.")
            }
            guard let records = UnsafeRawPointer(bitPattern: words[8]) else { continue }
            found += stride(from: 0, to: Int(words[9]), by: 4).compactMap { follow(records + $0).flatMap(model) }
        }
        return found
    }

    /// A descriptor starts with 32-bit fields: flags, parent, name, metadata accessor, fields and superclass.
    private static func model(describedBy descriptor: UnsafeRawPointer) -> Found? {
        let kindAndGenericBit: UInt32 = 0x9f
        let classKind: UInt32 = 16
        guard descriptor.load(as: UInt32.self) & kindAndGenericBit == classKind,
            descriptor.load(fromByteOffset: 20, as: Int32.self) != 0
        else { return nil }
        let accessor = descriptor + 12 + Int(descriptor.load(fromByteOffset: 12, as: Int32.self))
        let metadata = unsafeBitCast(accessor, to: (@convention(c) (Int) -> UnsafeRawPointer).self)(0)
        guard let type = unsafeBitCast(metadata, to: Any.Type.self) as? ObjectBase.Type else { return nil }
        let moduleKind: UInt32 = 0
        return Found(
            type: type, isTopLevel: follow(descriptor + 4).map { $0.load(as: UInt32.self) & 0x1f } == moduleKind)
    }

    /// Follows a relative pointer, whose lowest bit says that it leads to another pointer.
    private static func follow(_ pointer: UnsafeRawPointer) -> UnsafeRawPointer? {
        let offset = Int(pointer.load(as: Int32.self))
        guard offset != 0 else { return nil }
        let target = pointer + (offset & ~3)
        return offset & 1 == 0 ? target : target.load(as: UnsafeRawPointer?.self)
    }
}
