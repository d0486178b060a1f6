/// The values of one collection, as a B-tree by position, so that a change to a long one rewrites one path.
///
/// The root is the value of the owner's cell, and for a small collection it is the only node. The others are stored
/// under their own keys and read when needed.
final class CollectionTree {
    private unowned let cache: CollectionCache
    private let row: RowKey
    private var root: CollectionNode = CollectionNode()
    private var nextNodeID: UInt32 = 0
    private var peekedNodeID: UInt32?
    private(set) var count: Int = 0

    var isChanged: Bool { root.isChanged }

    /// - Parameter cell: The next node id and then the root, or nil for an empty collection.
    init(cell: Bytes?, row: RowKey, cache: CollectionCache) throws(DatabaseError) {
        self.cache = cache
        self.row = row
        root.isChanged = false
        guard var reader = cell.map(ByteReader.init) else { return }
        nextNodeID = UInt32(try reader.readVarying(upTo: Int(UInt32.max)))
        root = try CollectionNode(reading: &reader)
        count = root.count
        cache.didLoad(root)
    }

    // MARK: Reading

    subscript(index: Int) -> Value {
        var node = root
        var rest = index
        while !node.isLeaf {
            let place = node.locate(rest)
            if cache.hasOverflowed, let value = peek(at: place.index, in: node.children[place.child]) { return value }
            node = child(place.child, of: node)
            rest = place.index
        }
        return node.values[rest]
    }

    /// Reads in a stored leaf without decoding the rest of it, unless the last such read was in the same leaf.
    private func peek(at index: Int, in child: CollectionNode.Child) -> Value? {
        guard child.node == nil, exchange(&peekedNodeID, with: child.id) != child.id,
            let bytes = cache.store.get(key(for: child.id), in: .values)
        else { return nil }
        return trappingOnDamage { () throws(DatabaseError) in try CollectionNode.value(at: index, inStored: bytes) }
    }

    /// Passes `visit` the values in order, a leaf at a time, for as long as it returns true.
    func visitLeaves(_ visit: ([Value]) -> Bool) {
        _ = visitLeaves(under: root, visit)
    }

    private func visitLeaves(under node: CollectionNode, _ visit: ([Value]) -> Bool) -> Bool {
        node.isLeaf
            ? visit(node.values) : node.children.indices.allSatisfy { visitLeaves(under: child($0, of: node), visit) }
    }

    private func child(_ position: Int, of parent: CollectionNode) -> CollectionNode {
        if let node = parent.children[position].node { return node }
        let child = parent.children[position]
        let stored = cache.store.get(key(for: child.id), in: .values).map { bytes in
            var reader = ByteReader(bytes)
            return trappingOnDamage { () throws(DatabaseError) in try CollectionNode(reading: &reader) }
        }
        let node: CollectionNode
        if let stored, stored.count == child.count {
            node = stored
        } else {
            cache.store.didMiss("part of a collection")
            // Whoever tolerates the loss still counts on the length.
            node = CollectionNode(values: Array(repeating: .null, count: child.count))
        }
        parent.children[position].node = node
        cache.didLoad(node)
        return node
    }

    private func key(for node: UInt32) -> StorageKey { StorageKey(cache.id, row, node: node) }

    // MARK: Changing

    func insert(_ value: Value, at index: Int) {
        cache.store.didBuffer(MemoryLayout<Value>.stride + value.variableSize)
        edit(at: index, by: 1) { leaf, index in
            leaf.values.insert(value, at: index)
            leaf.size += CollectionNode.size(of: value)
        }
    }

    func remove(at index: Int) -> Value {
        var removed: Value = .null
        edit(at: index, by: -1) { leaf, index in
            removed = leaf.values.remove(at: index)
            leaf.size -= CollectionNode.size(of: removed)
        }
        return removed
    }

    func removeAll() {
        markChanged(root)
        if nextNodeID > 0 { cache.deleteNodes(of: row) }
        root = CollectionNode()
        nextNodeID = 0
        count = 0
    }

    private func edit(at index: Int, by change: Int, _ body: (CollectionNode, Int) -> Void) {
        let isAppend = index == count
        edit(root, at: index, by: change, isAppend: isAppend, body)
        count += change
        if root.isOverfull {
            root = CollectionNode(children: [makeChild(root)])
            splitChild(0, of: root, atEnd: isAppend)
        }
        while root.children.count == 1 {
            let only = child(0, of: root)
            removeChild(0, of: root)
            root = only
            root.isChanged = true
        }
    }

    private func edit(
        _ node: CollectionNode, at index: Int, by change: Int, isAppend: Bool, _ body: (CollectionNode, Int) -> Void
    ) {
        markChanged(node)
        guard let last = node.children.last else { return body(node, index) }
        let place: (child: Int, index: Int) = isAppend ? (node.children.count - 1, last.count) : node.locate(index)
        let edited = child(place.child, of: node)
        edit(edited, at: place.index, by: change, isAppend: isAppend, body)
        node.children[place.child].count += change
        if edited.isOverfull {
            splitChild(place.child, of: node, atEnd: isAppend)
        } else if node.children[place.child].count == 0 {
            removeChild(place.child, of: node)
        } else if change < 0, edited.isLeaf, edited.size < CollectionNode.leafSizeLimit / 4, place.child > 0 {
            mergeLeaf(place.child, of: node)
        }
    }

    private func splitChild(_ position: Int, of parent: CollectionNode, atEnd: Bool) {
        let sibling = makeChild(child(position, of: parent).split(atEnd: atEnd))
        parent.children[position].count -= sibling.count
        parent.children.insert(sibling, at: position + 1)
    }

    /// Moves a small leaf's values to the leaf before it, if they fit.
    private func mergeLeaf(_ position: Int, of parent: CollectionNode) {
        let leaf = child(position, of: parent)
        let previous = child(position - 1, of: parent)
        guard previous.isLeaf, previous.size + leaf.size <= CollectionNode.leafSizeLimit else { return }
        markChanged(previous)
        previous.values += leaf.values
        previous.size += leaf.size
        parent.children[position - 1].count += leaf.values.count
        removeChild(position, of: parent)
    }

    private func makeChild(_ node: CollectionNode) -> CollectionNode.Child {
        nextNodeID += 1
        return CollectionNode.Child(id: nextNodeID, count: node.count, node: node)
    }

    private func removeChild(_ position: Int, of parent: CollectionNode) {
        cache.store.delete(key(for: parent.children.remove(at: position).id), in: .values)
    }

    private func markChanged(_ node: CollectionNode) {
        guard !node.isChanged else { return }
        node.isChanged = true
        cache.store.didBuffer(CollectionCache.weight(of: node))
        if node === root { cache.didChange(row) }
    }

    // MARK: Storing

    /// Writes the changed nodes, and leaves the owner's cell in `output`: nothing, if the collection is empty.
    func flush(into output: inout ByteBuffer) {
        flushChildren(of: root, using: &output)
        output.truncate()
        guard count > 0 else { return }
        output.append(varying: UInt64(nextNodeID))
        root.encode(into: &output)
    }

    private func flushChildren(of parent: CollectionNode, using output: inout ByteBuffer) {
        parent.isChanged = false
        for child in parent.children {
            guard let node = child.node, node.isChanged else { continue }
            flushChildren(of: node, using: &output)
            output.truncate()
            node.encode(into: &output)
            cache.store.put(output.bytes, at: key(for: child.id), in: .values)
            cache.didLoad(node)
        }
    }
}

// MARK: Invariants

extension CollectionTree {
    /// What is wrong with the tree, if anything is, as the end of a sentence about it.
    /// - Complexity: O(n).
    func brokenInvariant() -> String? {
        guard root.count == count else { return "has the wrong length" }
        guard root.children.count != 1 else { return "has a root with one child" }
        var ids: Set<UInt32> = []
        var level = [root]
        while let first = level.first {
            guard level.allSatisfy({ $0.isLeaf == first.isLeaf }) else { return "has leaves at different depths" }
            if let fault = level.lazy.compactMap({ self.brokenInvariant(of: $0) }).first { return fault }
            for child in level.flatMap(\.children) {
                guard child.id <= nextNodeID, ids.insert(child.id).inserted else { return "uses a node's id twice" }
            }
            level = level.flatMap { node in node.children.indices.map { child($0, of: node) } }
        }
        return storedNodeIDs.allSatisfy(ids.contains) ? nil : "has left a node behind in the file"
    }

    private func brokenInvariant(of node: CollectionNode) -> String? {
        guard node.size == node.values.reduce(0, { $0 + CollectionNode.size(of: $1) }) else {
            return "has a leaf of the wrong size"
        }
        guard node.children.count <= CollectionNode.childLimit else { return "has a branch with too many children" }
        for (position, entry) in node.children.enumerated() {
            let child = child(position, of: node)
            guard entry.count > 0 else { return "has an empty node" }
            guard entry.count == child.count else { return "has a branch that miscounts its values" }
            guard node.isChanged || !child.isChanged else { return "has a change that would not be stored" }
        }
        return nil
    }

    private var storedNodeIDs: [UInt32] {
        var ids: [UInt32] = []
        StorageKey(cache.id, row).withBytes { prefix in
            while ids.last != .max,
                let found = key(for: (ids.last ?? 0) + 1).withBytes({ cache.store.entry(atOrAfter: $0, in: .values) }),
                found.key.hasPrefix(prefix)
            {
                ids.append(UInt32(truncatingIfNeeded: found.key[range: prefix.count..<found.key.count].bigEndianNumber))
            }
        }
        return ids
    }
}
