import Foundation
import ObjectDBCore

extension NodeReader {
    /// The values of a leaf. Links are read as a collection has them, by their keys themselves.
    func leaf(_ node: Node, of type: RealmType, isNullable: Bool) throws(DatabaseError) -> Leaf {
        if [.int, .bool, .link].contains(type) { try require(node.unit == .bits, "a leaf should hold numbers") }
        switch type {
        case .int where isNullable:
            // The first number is the one that stands for null.
            try require(node.count > 0, "a leaf of optional numbers is empty")
            return Leaf(count: node.count - 1) { node[$0 + 1] == node[0] ? .null : .value(.int(node[$0 + 1])) }
        case .int: return Leaf(count: node.count) { .value(.int(node[$0])) }
        case .bool: return Leaf(count: node.count) { node[$0] == 3 ? .null : .value(.bool(node[$0] != 0)) }
        case .link: return Leaf(count: node.count) { .link(table: nil, key: node[$0]) }
        case .float, .double: return try reals(node, isDouble: type == .double, isNullable: isNullable)
        case .string, .binary:
            let run = type == .string ? try strings(node) : try blobs(node)
            return Leaf(count: run.count) { index throws(DatabaseError) in
                guard let bytes = try run.bytes(index) ?? (isNullable ? nil : []) else { return .null }
                return .value(type == .string ? Value(text: bytes) : .data(Data(bytes)))
            }
        case .timestamp: return try timestamps(node)
        case .objectId, .uuid: return try identifiers(node, of: type)
        case .decimal: return try decimals(node)
        case .mixed: return try mixedValues(node)
        case .linkInList, .backlink, .typedLink, .list, .dictionary: throw file.damage("a column has the type \(type)")
        }
    }

    func date(seconds: Int64, nanoseconds: Int64) throws(DatabaseError) -> Value {
        try require(nanoseconds.magnitude < 1_000_000_000, "a date has \(nanoseconds) nanoseconds")
        // In this order of operations, the date has the same bits as RealmSwift's.
        let interval = (Double(seconds) - Date.timeIntervalBetween1970AndReferenceDate) + Double(nanoseconds) / 1e9
        return .date(Date(timeIntervalSinceReferenceDate: interval))
    }

    func identifier(_ bytes: [UInt8], of type: RealmType) throws(DatabaseError) -> Value {
        try require(bytes.count == (type == .uuid ? 16 : 12), "an identifier has \(bytes.count) bytes")
        guard type == .objectId else {
            return .uuid(UUID(uuid: bytes.withUnsafeBytes { $0.loadUnaligned(as: uuid_t.self) }))
        }
        return .objectId(
            ObjectIdValue(
                seconds: UInt32(bigEndian: bytes.number(at: 0)), suffix: UInt64(bigEndian: bytes.number(at: 4))))
    }

    private func reals(_ node: Node, isDouble: Bool, isNullable: Bool) throws(DatabaseError) -> Leaf {
        try require(
            node.count == 0 || node.unit == .bytes && node.width == (isDouble ? 8 : 4), "a leaf of reals is malformed")
        return Leaf(count: node.count) { index in
            // One NaN of each width stands for null.
            guard isDouble else {
                let bits: UInt32 = node.payload.number(at: 4 * index)
                return isNullable && bits == 0x7fc0_00aa ? .null : .value(.float(Float(bitPattern: bits)))
            }
            let bits: UInt64 = node.payload.number(at: 8 * index)
            return isNullable && bits == 0x7ff8_0000_0000_00aa ? .null : .value(.double(Double(bitPattern: bits)))
        }
    }

    private func timestamps(_ node: Node) throws(DatabaseError) -> Leaf {
        try require(node.hasReferences && node.count == 2, "a leaf of dates is malformed")
        let (seconds, nanoseconds) = (try numbers(at: node[0]), try numbers(at: node[1]))
        try require(seconds.count == nanoseconds.count + 1, "the parts of a leaf of dates differ in length")
        return Leaf(count: nanoseconds.count) { index throws(DatabaseError) in
            seconds[index + 1] == seconds[0]
                ? .null : .value(try self.date(seconds: seconds[index + 1], nanoseconds: nanoseconds[index]))
        }
    }

    /// They come in blocks of eight, each after a byte that says which are null.
    private func identifiers(_ node: Node, of type: RealmType) throws(DatabaseError) -> Leaf {
        let size = type == .uuid ? 16 : 12
        let blockSize = 8 * size + 1
        let (count, rest) = (node.count - (node.count + blockSize - 1) / blockSize).quotientAndRemainder(
            dividingBy: size)
        try require(rest == 0 && node.payload.count == node.count, "a leaf of identifiers is malformed")
        return Leaf(count: count) { index throws(DatabaseError) in
            let block = index / 8 * blockSize
            guard node.payload[block] >> (index % 8) & 1 == 0 else { return .null }
            let start = block + 1 + index % 8 * size
            return .value(try self.identifier(Array(node.payload[start..<start + size]), of: type))
        }
    }

    private func decimals(_ node: Node) throws(DatabaseError) -> Leaf {
        try require(
            node.count == 0 || node.unit == .bytes && [0, 4, 8, 16].contains(node.width),
            "a leaf of decimals is malformed")
        return Leaf(count: node.count) { index in
            let bytes = node.payload[index * node.width..<(index + 1) * node.width]
            guard !bytes.isEmpty else { return node.isMarked ? .value(.decimal(.zero)) : .null }
            return .value(
                Value(decimalBits: bytes.reversed().reduce(0) { $0 << 8 | UInt128($1) }, width: 8 * node.width))
        }
    }
}

extension Value {
    /// Realm does not check that its strings are UTF-8. Bytes that are not become replacement characters.
    init(text bytes: [UInt8]) {
        self = .string(String(decoding: bytes, as: UTF8.self))
    }

    /// An IEEE decimal of 32, 64 or 128 bits in the binary encoding, of which one NaN stands for null.
    init(decimalBits bits: UInt128, width: Int) {
        let top = bits >> (width - 6)
        guard bits != UInt128(0x7c) << (width - 8) | 0xaa else {
            self = .null
            return
        }
        guard width < 128 else {
            self = .decimal(DecimalValue(bitPattern: bits))
            return
        }
        let isNegative = top & 0b100000 != 0
        guard top & 0b11110 != 0b11110 else {
            self = .decimal(top & 1 == 1 ? .nan : isNegative ? -DecimalValue.infinity : .infinity)
            return
        }
        let (exponentWidth, bias, limit): (Int, Int, UInt128) =
            width == 32 ? (8, 101, 10_000_000) : (10, 398, 10_000_000_000_000_000)
        let fullWidth = width - 1 - exponentWidth
        // In the long form the coefficient's top bits are implied, and the exponent comes two bits later.
        let isLong = top & 0b11000 == 0b11000
        let storedWidth = isLong ? fullWidth - 2 : fullWidth
        let coefficient = bits & (1 << storedWidth - 1) | (isLong ? 1 << fullWidth : 0)
        let exponent = Int(bits >> storedWidth & (1 << exponentWidth - 1)) - bias
        self = .decimal(
            DecimalValue(isNegative: isNegative, coefficient: coefficient < limit ? coefficient : 0, exponent: exponent)
        )
    }
}
