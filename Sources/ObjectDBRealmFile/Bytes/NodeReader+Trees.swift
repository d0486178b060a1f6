import ObjectDBCore

/// Up to 256 objects, stored by column.
struct Cluster {
    let keys: [UInt64]
    let node: Node

    /// The reference to a column's leaf.
    func leaf(ofSlot slot: Int) -> Int64 { node[1 + slot] }
}

extension NodeReader {
    private static let depthLimit: Int = 16
    private static let clusterLimit: Int = 256
    private static let leafLimit: Int = 1000

    /// Passes `visit` the clusters of a table's tree, in the order of their keys.
    func forEachCluster(at root: Int64, _ visit: (Cluster) throws(DatabaseError) -> Void) throws(DatabaseError) {
        _ = try walkClusters(at: root, base: 0, level: 0, visit)
    }

    /// Passes `visit` the leaves of a collection's tree, in order.
    /// - Parameter read: Makes a leaf of its node.
    func forEachLeaf(
        at root: Int64, read: (Node) throws(DatabaseError) -> Leaf, _ visit: (Leaf) throws(DatabaseError) -> Void
    ) throws(DatabaseError) {
        _ = try walkLeaves(at: root, level: 0, read: read, visit)
    }

    /// - Returns: The number of objects.
    private func walkClusters(
        at reference: Int64, base: UInt64, level: Int, _ visit: (Cluster) throws(DatabaseError) -> Void
    ) throws(DatabaseError) -> UInt64 {
        try require(level < Self.depthLimit, "a tree of objects is too deep")
        let node = try references(at: reference)
        guard node.isInner else {
            let offsets = node.tagged(0) == nil ? try numbers(at: node[0]) : nil
            let count = node.tagged(0) ?? UInt64(offsets?.count ?? 0)
            try require(count <= Self.clusterLimit, "a cluster has \(count) objects")
            try visit(Cluster(keys: (0..<count).map { base &+ (offsets?.unsigned(Int($0)) ?? $0) }, node: node))
            return count
        }
        let offsets = node[0] == 0 ? nil : try numbers(at: node[0])
        let depth = node.tagged(1) ?? 0
        try require(
            node.count > 3 && (1...7).contains(depth) && offsets?.count ?? node.count - 3 == node.count - 3,
            "a branch of a tree of objects is malformed")
        var total: UInt64 = 0
        for child in 0..<node.count - 3 {
            let offset = offsets?.unsigned(child) ?? UInt64(child) << (8 * depth)
            total += try walkClusters(at: node[3 + child], base: base &+ offset, level: level + 1, visit)
        }
        try require(node.tagged(2) == total, "a tree does not have as many objects as it says")
        return total
    }

    /// - Returns: The number of values.
    private func walkLeaves(
        at reference: Int64, level: Int, read: (Node) throws(DatabaseError) -> Leaf,
        _ visit: (Leaf) throws(DatabaseError) -> Void
    ) throws(DatabaseError) -> UInt64 {
        try require(level < Self.depthLimit, "a collection's tree is too deep")
        let node = try node(at: reference)
        guard node.isInner else {
            let leaf = try read(node)
            try require(leaf.count <= Self.leafLimit, "a part of a collection has \(leaf.count) values")
            try visit(leaf)
            return UInt64(leaf.count)
        }
        try require(node.unit == .bits && node.hasReferences && node.count >= 2, "a collection's branch is malformed")
        var total: UInt64 = 0
        for child in 1..<node.count - 1 {
            total += try walkLeaves(at: node[child], level: level + 1, read: read, visit)
        }
        try require(node.tagged(node.count - 1) == total, "a collection does not have as many values as it says")
        return total
    }
}
