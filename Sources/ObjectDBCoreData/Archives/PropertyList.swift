import ObjectDBCore

/// The objects of a binary property list, which refer to each other by their places.
///
/// Foundation's reader hides the references of a keyed archive, and unfolds shared objects without bound.
struct PropertyList {
    enum Object {
        case null
        case value(Value)
        /// In a keyed archive, a place in the array `$objects`.
        case reference(Int)
        case array([Int])
        case dictionary([String: Int])
    }

    static let signature: [UInt8] = Array("bplist00".utf8)
    private static let trailerSize: Int = 32
    private static let keySizeLimit: Int = 1024

    private(set) var objects: [Object] = []
    let top: Int

    /// Nil if the bytes are no such list. Time and memory are in proportion to their number.
    init?(_ bytes: [UInt8]) {
        guard bytes.starts(with: Self.signature), bytes.count > Self.signature.count + Self.trailerSize else {
            return nil
        }
        var reader = Reader(bytes: bytes, position: bytes.count - Self.trailerSize + 6, allowance: bytes.count)
        guard let offsetSize = reader.place(size: 1), let placeSize = reader.place(size: 1),
            let count = reader.place(size: 8), let top = reader.place(size: 8), top < count,
            let table = reader.place(size: 8)
        else { return nil }
        self.top = top
        reader.position = table
        guard let offsets = reader.places(count, size: offsetSize, below: table) else { return nil }
        var dictionaries: [(place: Int, members: [Int])] = []
        for offset in offsets {
            reader.position = offset
            guard let object = reader.object(placeSize: placeSize, among: count) else { return nil }
            if bytes[offset] >> 4 == 0xd, case .array(let members) = object {
                dictionaries.append((objects.count, members))
            }
            objects.append(object)
        }
        // Keys may come after the dictionaries that have them.
        for (place, members) in dictionaries {
            var entries: [String: Int] = [:]
            for (key, value) in zip(members, members[(members.count / 2)...]) {
                guard case .value(.string(let name)) = objects[key], name.utf8.count <= Self.keySizeLimit else {
                    return nil
                }
                entries[name] = value
            }
            objects[place] = .dictionary(entries)
        }
    }
}

private struct Reader {
    let bytes: [UInt8]
    var position: Int
    /// How many more bytes may be read. Only objects that overlap use it up.
    var allowance: Int

    /// A dictionary is given as an array of its keys and then its values.
    mutating func object(placeSize: Int, among count: Int) -> PropertyList.Object? {
        guard let marker = take(1)?.first else { return nil }
        let detail = Int(marker & 0xf)
        switch marker >> 4 {
        case 0x0: return marker == 0 ? .null : marker == 8 || marker == 9 ? .value(.bool(marker == 9)) : nil
        case 0x1: return number(size: 1 << detail).map { .value(.int(Int64(bitPattern: $0))) }
        case 0x2 where detail == 2: return number(size: 4).map { .value(.float(Float(bitPattern: UInt32($0)))) }
        // A date is its seconds since 2001.
        case 0x2 where detail == 3, 0x3: return number(size: 8).map { .value(.double(Double(bitPattern: $0))) }
        case 0x4: return length(detail).flatMap { take($0) }.map { .value(.data(.init($0))) }
        case 0x5:
            return length(detail).flatMap { take($0) }.flatMap { String(validating: $0, as: UTF8.self) }
                .map { .value(.string($0)) }
        case 0x6:
            return length(detail).flatMap { places($0, size: 2, below: 1 << 16) }
                .flatMap { String(validating: $0.map(UInt16.init), as: UTF16.self) }.map { .value(.string($0)) }
        case 0x8: return place(size: detail + 1).map { .reference($0) }
        case 0xa: return length(detail).flatMap { places($0, size: placeSize, below: count) }.map { .array($0) }
        case 0xd: return length(detail).flatMap { places(2 * $0, size: placeSize, below: count) }.map { .array($0) }
        default: return nil
        }
    }

    mutating func place(size: Int) -> Int? { number(size: size).flatMap { Int(exactly: $0) } }

    mutating func places(_ count: Int, size: Int, below limit: Int) -> [Int]? {
        var places: [Int] = []
        while places.count < count {
            guard let next = place(size: size), next < limit else { return nil }
            places.append(next)
        }
        return places
    }

    /// A length that does not fit in the marker follows it, as an integer.
    private mutating func length(_ detail: Int) -> Int? {
        guard detail == 0xf else { return detail }
        guard let marker = take(1)?.first, marker >> 4 == 0x1 else { return nil }
        return place(size: 1 << Int(marker & 0xf)).flatMap { $0 <= bytes.count ? $0 : nil }
    }

    private mutating func number(size: Int) -> UInt64? {
        (1...8).contains(size) ? take(size)?.withUnsafeBytes(\.bigEndianNumber) : nil
    }

    private mutating func take(_ count: Int) -> ArraySlice<UInt8>? {
        guard count <= allowance, count <= bytes.count - position else { return nil }
        allowance -= count
        position += count
        return bytes[position - count..<position]
    }
}
