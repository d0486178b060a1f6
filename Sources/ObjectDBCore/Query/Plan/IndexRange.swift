/// A run of an index's entries.
struct IndexRange {
    private var lower: [UInt8]
    private var upper: [UInt8]
    /// False if a key had to be cut, so that the run may hold rows that were not asked for.
    private(set) var isExact: Bool = true

    /// All the entries whose keys begin with `prefix`.
    init(under prefix: [UInt8]) {
        isExact = prefix.count < IndexKey.lengthLimit
        lower = isExact ? prefix : Array(prefix.prefix(IndexKey.lengthLimit))
        upper = Self.successor(of: lower)
    }

    /// Keeps the entries that continue `prefix` with a key between the edges.
    mutating func narrow(after prefix: [UInt8], from start: KeyConstraint.Edge, to end: KeyConstraint.Edge) {
        let first = IndexRange(under: prefix.isEmpty ? start.key : prefix + start.key)
        let last = IndexRange(under: prefix.isEmpty ? end.key : prefix + end.key)
        let newLower = start.isPast && first.isExact ? first.upper : first.lower
        let newUpper = end.isPast || !last.isExact ? last.upper : last.lower
        if lower.lexicographicallyPrecedes(newLower) { lower = newLower }
        if newUpper.lexicographicallyPrecedes(upper) { upper = newUpper }
        isExact = isExact && first.isExact && last.isExact
    }

    func count(in tree: IndexTree, limit: Int) -> Int {
        lower.withUnsafeBytes { lower in upper.withUnsafeBytes { tree.count(from: lower, to: $0, limit: limit) } }
    }

    func scan(_ tree: IndexTree, reversed: Bool = false, _ visit: (IndexEntry) -> Bool) {
        lower.withUnsafeBytes { lower in
            upper.withUnsafeBytes { tree.scan(from: lower, to: $0, reversed: reversed, visit) }
        }
    }

    /// The first bytes that sort after everything beginning with `prefix`. No key begins with 0xff.
    private static func successor(of prefix: [UInt8]) -> [UInt8] {
        var bytes = prefix
        while bytes.last == 0xff { bytes.removeLast() }
        guard !bytes.isEmpty else { return [0xff] }
        bytes[bytes.count - 1] += 1
        return bytes
    }
}
