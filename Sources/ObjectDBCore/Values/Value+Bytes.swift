import Foundation

extension Value {
    /// Passes `body` the bytes of a value whose type is not stored as a word. They do not say what the type is.
    @inline(__always)
    package func withBytes<Result>(_ body: (Bytes) -> Result) -> Result {
        switch self {
        case .string(var string): string.withUTF8 { body(Bytes($0)) }
        case .data(let data): data.withUnsafeBytes(body)
        case .uuid(let uuid): withUnsafeBytes(of: uuid.uuid, body)
        case .decimal(let decimal): withUnsafeBytes(of: decimal.bitPattern, body)
        case .objectId(let id):
            withUnsafeBytes(of: (UInt128(id.seconds) << 96 | UInt128(id.suffix) << 32).bigEndian) {
                body($0[range: 0..<12])
            }
        default: body(Bytes(start: nil, count: 0))
        }
    }

    /// The reverse of ``withBytes(_:)``. A value of type `any` is read in its tagged form.
    @inline(__always)
    package init(bytes: Bytes, type: ValueType) throws(DatabaseError) {
        var reader = ByteReader(bytes)
        switch type {
        case .string: self = .string(String(decoding: bytes, as: UTF8.self))
        case .data: self = .data(Data(bytes))
        case .uuid: self = .uuid(UUID(uuid: try reader.read(raw: uuid_t.self)))
        case .decimal: self = .decimal(DecimalValue(bitPattern: try reader.read(raw: UInt128.self)))
        case .objectId:
            let seconds = try reader.read(raw: UInt32.self).bigEndian
            self = .objectId(ObjectIdValue(seconds: seconds, suffix: try reader.read(raw: UInt64.self).bigEndian))
        default: self = try reader.readTaggedValue()
        }
    }
}

// The tagged form says its own type and length. Collections, values of type `any` and fill values use it.

extension ValueType {
    /// A type's tag is its place here plus one, and zero is null. This is part of the format: only append.
    fileprivate static let tagged: [ValueType] = [
        .bool, .int, .float, .double, .decimal, .string, .data, .date, .objectId, .uuid, .link,
    ]
}

extension ByteBuffer {
    package mutating func append(tagged value: Value) {
        guard let type = value.type, let place = ValueType.tagged.firstIndex(of: type) else { return append(byte: 0) }
        append(byte: UInt8(place + 1))
        if let target = value.target { append(varying: UInt64(target.table)) }
        if let word = value.word {
            append(zigzag: word)
        } else {
            value.withBytes { bytes in
                append(varying: UInt64(bytes.count))
                append(bytes)
            }
        }
    }
}

extension ByteReader {
    /// Steps over a value without making it.
    mutating func skipTaggedValue() throws(DatabaseError) {
        let tag = try readVarying(upTo: ValueType.tagged.count)
        guard tag > 0 else { return }
        let type = ValueType.tagged[tag - 1]
        if type == .link { _ = try readVarying() }
        if type.isStoredAsWord { _ = try readVarying() } else { _ = try read(readVarying(upTo: rest.count)) }
    }

    package mutating func readTaggedValue() throws(DatabaseError) -> Value {
        let tag = try readVarying(upTo: ValueType.tagged.count)
        guard tag > 0 else { return .null }
        let type = ValueType.tagged[tag - 1]
        guard type.isStoredAsWord else { return try Value(bytes: read(readVarying(upTo: rest.count)), type: type) }
        let target = type == .link ? try readVarying(upTo: Int(SchemaID.max)) : 0
        return Value(word: try readZigzag(), type: type, target: SchemaID(target))
    }
}

extension Value: Codable {
    package init(from decoder: any Decoder) throws {
        self = try Data(from: decoder).withUnsafeBytes { try Value(bytes: $0, type: .any) }
    }

    package func encode(to encoder: any Encoder) throws {
        var buffer = ByteBuffer()
        buffer.append(tagged: self)
        try Data(buffer.bytes).encode(to: encoder)
    }
}
