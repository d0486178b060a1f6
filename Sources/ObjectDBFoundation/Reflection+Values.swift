internal import CRuntime

// Reads the declarations of types, and makes values of them, with no help from their initializers.
extension Reflection {
    /// A stored property of a class or a struct.
    package struct Field {
        /// Empty if the type was compiled without reflection names.
        package let name: String
        package let type: Any.Type
        package let offset: Int
    }

    package enum TypeKind {
        case `struct`, `enum`, other
    }

    package static func kind(of type: Any.Type) -> TypeKind {
        // The low bits of a descriptor's first word.
        switch objectdb_typeDescriptor(metadata(of: type)).map({ $0.load(as: UInt32.self) & 0x1f }) {
        case 17: .struct
        case 18: .enum
        default: .other
        }
    }

    /// The stored properties of a class or a struct, those of its superclasses first. Nil if the runtime cannot tell.
    package static func fields(of type: Any.Type, after skipped: Int = 0) -> [Field]? {
        var fields: [Field] = []
        for index in skipped..<fieldCount(of: type) {
            var info = ObjectDBFieldInfo()
            let fieldType = swift_reflectionMirror_recursiveChildMetadata(metadata(of: type), index, &info)
            defer { info.freeName?(info.name) }
            let offset = swift_reflectionMirror_recursiveChildOffset(metadata(of: type), index)
            guard let fieldType, offset >= 0 else { return nil }
            let name = info.name.map { String(cString: $0) } ?? ""
            fields.append(Field(name: name, type: unsafeBitCast(fieldType, to: Any.Type.self), offset: offset))
        }
        return fields
    }

    package static func fieldCount(of type: Any.Type) -> Int {
        swift_reflectionMirror_recursiveCount(metadata(of: type))
    }

    /// A struct with these values. Nil unless each is of its field's type.
    /// - Parameter fields: All that ``fields(of:after:)`` gave for the type.
    package static func makeStruct<Struct>(_ type: Struct.Type, fields: [Field], values: [Any?]) -> Struct? {
        func initializer<T>(for _: T.Type, value: Any?) -> ((UnsafeMutableRawPointer) -> Void)? {
            (value as Any as? T).map { value in { $0.initializeMemory(as: T.self, to: value) } }
        }
        var steps: [(UnsafeMutableRawPointer) -> Void] = []
        for (field, value) in zip(fields, values) {
            func open<T>(_ type: T.Type) { steps += initializer(for: type, value: value).map { [$0] } ?? [] }
            _openExistential(field.type, do: open)
        }
        guard steps.count == fieldCount(of: type) else { return nil }
        let memory = UnsafeMutablePointer<Struct>.allocate(capacity: 1)
        defer { memory.deallocate() }
        for (field, step) in zip(fields, steps) { step(UnsafeMutableRawPointer(memory) + field.offset) }
        return memory.move()
    }

    /// The cases of an enum, by their names. Nil if any has a payload, or the names were left out of the build.
    package static func cases<Enum>(of type: Enum.Type) -> [(name: String, value: Enum)]? {
        // A descriptor counts the cases with a payload at byte 20, and the others at byte 24.
        guard kind(of: type) == .enum, let descriptor = objectdb_typeDescriptor(metadata(of: type)),
            descriptor.load(fromByteOffset: 20, as: UInt32.self) & 0xff_ffff == 0,
            let records = follow(descriptor + 16), MemoryLayout<Enum>.size <= MemoryLayout<UInt32>.size
        else { return nil }
        var cases: [(name: String, value: Enum)] = []
        // Such an enum's value is the number of its case. After a header of 16 bytes, each case has a record of 12.
        for number in 0..<descriptor.load(fromByteOffset: 24, as: UInt32.self) {
            guard let name = follow(records + 16 + 12 * Int(number) + 8)?.assumingMemoryBound(to: CChar.self),
                name.pointee != 0
            else { return nil }
            cases.append((String(cString: name), withUnsafeBytes(of: number.littleEndian) { $0.load(as: type) }))
        }
        return cases
    }

    private static func metadata(of type: Any.Type) -> UnsafeRawPointer {
        unsafeBitCast(type, to: UnsafeRawPointer.self)
    }

    /// Where a pointer leads that is stored as a distance from itself.
    private static func follow(_ relative: UnsafeRawPointer) -> UnsafeRawPointer? {
        let distance = Int(relative.load(as: Int32.self))
        return distance == 0 ? nil : relative + distance
    }
}
