import ObjectDBCore

/// An array of numbers or bytes, which everything in a Realm file is made of.
///
/// In a node that has references, an even number is the offset of another node, or zero for none. An odd one is
/// *tagged*, and stands for its upper 63 bits.
struct Node {
    /// What the width of an element counts.
    enum Unit: UInt8 {
        case bits, bytes
        /// An element is one byte, whatever the width.
        case ignored
    }

    static let headerSize: Int = 8

    let isInner: Bool
    let hasReferences: Bool
    /// What this flag means depends on the kind of node.
    let isMarked: Bool
    let unit: Unit
    let width: Int
    let count: Int
    var payload: [UInt8] = []

    /// Nil if the bytes are no node's header.
    init?(header: [UInt8]) {
        let flags = header[4]
        guard let unit = Unit(rawValue: flags >> 3 & 3) else { return nil }
        self.unit = unit
        (isInner, hasReferences, isMarked) = (flags & 0x80 != 0, flags & 0x40 != 0, flags & 0x20 != 0)
        width = (1 << Int(flags & 7)) >> 1
        count = Int(header[5]) << 16 | Int(header[6]) << 8 | Int(header[7])
        // Elements of no width cost nothing, so a few bytes could claim millions.
        guard width > 0 || unit == .ignored || count <= 65_536 else { return nil }
    }

    var payloadSize: Int {
        switch unit {
        case .bits: (count * width + 7) / 8
        case .bytes: count * width
        case .ignored: count
        }
    }

    /// An element of a node of numbers. Zero past the end.
    subscript(index: Int) -> Int64 {
        guard unit == .bits, index >= 0, index < count else { return 0 }
        switch width {
        case 0: return 0
        case 8: return Int64(Int8(bitPattern: payload[index]))
        case 16: return Int64(payload.number(at: 2 * index) as Int16)
        case 32: return Int64(payload.number(at: 4 * index) as Int32)
        case 64: return payload.number(at: 8 * index)
        default: return Int64(payload[index * width / 8] >> (index * width % 8)) & (1 << width - 1)
        }
    }

    func unsigned(_ index: Int) -> UInt64 {
        UInt64(bitPattern: self[index]) & (width == 64 ? .max : 1 << width - 1)
    }

    /// Nil unless the element is tagged.
    func tagged(_ index: Int) -> UInt64? { self[index] & 1 == 1 ? UInt64(bitPattern: self[index]) >> 1 : nil }
}

/// One pass over a file's nodes, which ends in time in proportion to the file, whatever is in it.
///
/// No node of a sound file has two parents, and no two overlap.
final class NodeReader {
    let file: PlainFile
    /// A bit for each offset that a node can have.
    private var visited: [UInt64]
    private(set) var bytesRead: Int = 0

    init(_ file: PlainFile) {
        self.file = file
        visited = Array(repeating: 0, count: file.size / 512 + 1)
    }

    func require(_ isSound: Bool, _ cause: @autoclosure () -> String) throws(DatabaseError) {
        if !isSound { throw file.damage(cause()) }
    }

    func node(at reference: Int64) throws(DatabaseError) -> Node {
        try require(reference >= 24 && reference % 8 == 0 && reference < file.size, "it refers to offset \(reference)")
        let offset = Int(reference)
        let bit: UInt64 = 1 << (offset / 8 % 64)
        try require(visited[offset / 512] & bit == 0, "it refers twice to offset \(offset)")
        visited[offset / 512] |= bit
        guard var node = Node(header: try file.read(at: offset, count: Node.headerSize)) else {
            throw file.damage("there is no node at offset \(offset)")
        }
        bytesRead += Node.headerSize + node.payloadSize
        try require(bytesRead <= file.size, "its nodes overlap")
        node.payload = try file.read(at: offset + Node.headerSize, count: node.payloadSize)
        return node
    }

    func numbers(at reference: Int64) throws(DatabaseError) -> Node {
        let node = try node(at: reference)
        try require(node.unit == .bits, "the node at offset \(reference) should hold numbers")
        return node
    }

    func references(at reference: Int64) throws(DatabaseError) -> Node {
        let node = try numbers(at: reference)
        try require(node.hasReferences, "the node at offset \(reference) should hold references")
        return node
    }

    func bytes(at reference: Int64) throws(DatabaseError) -> [UInt8] {
        let node = try node(at: reference)
        try require(node.unit == .ignored && !node.isMarked, "the node at offset \(reference) should hold bytes")
        return node.payload
    }
}
