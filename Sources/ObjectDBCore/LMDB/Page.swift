/// One of LMDB's pages, seen where it lies.
///
/// Its accessors check no bounds. Use a node only once ``isWellFormed(as:number:nodeFlags:)`` or ``fits(node:)`` has
/// vouched for it.
struct Page {
    enum Kind: UInt16 {
        case branch = 1
        case leaf = 2
        /// The first of the pages of a long value.
        case overflow = 4
    }

    static let headerSize: Int = 16
    /// The flag of a node that describes a tree.
    static let treeFlag: UInt16 = 2
    private static let nodeHeaderSize: Int = 8

    /// The header and the nodes' headers are made of 16-bit words, and are aligned for them.
    private let words: UnsafePointer<UInt16>
    private let size: Int

    init(_ bytes: Bytes) {
        words = bytes.baseAddress.unsafelyUnwrapped.assumingMemoryBound(to: UInt16.self)
        size = bytes.count
    }

    var start: UnsafeRawPointer { UnsafeRawPointer(words) }

    /// The number that the page says it has.
    var number: UInt64 { start.loadUnaligned(as: UInt64.self) }

    var kind: Kind? { Kind(rawValue: words[5]) }

    var nodeCount: Int { (Int(words[6]) - Self.headerSize) / 2 }

    /// How many pages the long value that begins here has been given.
    var overflowLength: Int { Int(words[6]) | Int(words[7]) << 16 }

    // MARK: Nodes

    func address(ofNode index: Int) -> UnsafeRawPointer { UnsafeRawPointer(header(index)) }

    /// The key of a branch's first node means nothing.
    func key(_ index: Int) -> Bytes {
        let header = header(index)
        return Bytes(start: header + 4, count: Int(header[3]))
    }

    /// The page that a node of a branch leads to.
    func child(_ index: Int) -> UInt64 { UInt64(valueSize(index)) | UInt64(header(index)[2]) << 32 }

    func valueSize(_ index: Int) -> Int {
        let header = header(index)
        return Int(header[0]) | Int(header[1]) << 16
    }

    /// Whether the value of a leaf's node has pages of its own.
    func isLong(_ index: Int) -> Bool { header(index)[2] & 1 != 0 }

    /// What follows the key in a leaf's node: the value, or the number of a long value's first page.
    func payload(_ index: Int) -> Bytes {
        Bytes(start: address(ofNode: index) + Self.nodeHeaderSize + key(index).count, count: payloadSize(index))
    }

    /// All the bytes of a node.
    func node(_ index: Int) -> Bytes { Bytes(start: header(index), count: nodeSize(index)) }

    /// The first node from `first` on whose key is not less than `target` or, skipping an equal one, is greater.
    func position(of target: Bytes, from first: Int = 0, skippingEqual: Bool = false) -> Int {
        var low = first
        var high = nodeCount
        while low < high {
            let middle = (low + high) / 2
            let order = key(middle).compare(target)
            if order == 0 { return skippingEqual ? middle + 1 : middle }
            if order < 0 { low = middle + 1 } else { high = middle }
        }
        return low
    }

    // MARK: Checking

    /// Whether the header is right, and the nodes take exactly the room that it gives them.
    /// - Parameter nodeFlags: Those that the nodes of a leaf may have.
    func isWellFormed(as expected: Kind, number: UInt64, nodeFlags: ClosedRange<UInt16> = 0...1) -> Bool {
        let offsetsEnd = Int(words[6])
        let nodesStart = Int(words[7])
        guard self.number == number, kind == expected, nodeCount > 0, offsetsEnd % 2 == 0, offsetsEnd <= nodesStart
        else { return false }
        var room = size - nodesStart
        var index = nodeCount
        while index > 0 {
            index -= 1
            guard fits(node: index), offset(ofNode: index) >= nodesStart,
                expected == .branch || nodeFlags.contains(header(index)[2])
            else { return false }
            room -= (nodeSize(index) + 1) & ~1
        }
        return room == 0
    }

    /// Whether all of a node lies within the page, whatever the rest of the page is like.
    func fits(node index: Int) -> Bool {
        guard Self.headerSize + 2 * index < size else { return false }
        let offset = offset(ofNode: index)
        return offset % 2 == 0 && offset + Self.nodeHeaderSize <= size && offset + nodeSize(index) <= size
    }

    /// Whether the keys ascend, and lie within `bounds`. The page must be well formed.
    func isOrdered(within bounds: KeyBounds) -> Bool {
        let first = kind == .branch ? 1 : 0
        var index = nodeCount - 1
        guard index >= first, bounds.contains(key(first)), bounds.contains(key(index)) else { return false }
        while index > first, key(index - 1).compare(key(index)) < 0 { index -= 1 }
        return index == first
    }

    private func offset(ofNode index: Int) -> Int { Int(words[Self.headerSize / 2 + index]) }

    private func header(_ index: Int) -> UnsafePointer<UInt16> { words + offset(ofNode: index) / 2 }

    private func payloadSize(_ index: Int) -> Int {
        words[5] == Kind.branch.rawValue ? 0 : isLong(index) ? 8 : valueSize(index)
    }

    private func nodeSize(_ index: Int) -> Int { Self.nodeHeaderSize + Int(header(index)[3]) + payloadSize(index) }
}

/// The keys that the branches above a page send to it. Nil is no limit.
struct KeyBounds {
    var lower: Bytes?
    /// The first key that is outside.
    var upper: Bytes?

    func contains(_ key: Bytes) -> Bool {
        if let lower, lower.compare(key) > 0 { return false }
        if let upper, upper.compare(key) <= 0 { return false }
        return true
    }

    /// The bounds of one child of a branch that has these.
    func narrowed(toChild index: Int, of branch: Page) -> KeyBounds {
        KeyBounds(
            lower: index > 0 ? branch.key(index) : lower,
            upper: index + 1 < branch.nodeCount ? branch.key(index + 1) : upper)
    }
}
