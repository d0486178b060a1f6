/// A B-tree from the last entries of an index's blocks to their numbers, for a file whose LMDB keys must tell nothing.
///
/// Its nodes are numbered as the blocks are, and the root is number zero. They are decoded when first needed.
final class BlockDirectory {
    /// A block's place in the directory, valid until that changes.
    typealias Place = (leaf: DirectoryNode, index: Int)

    private static let childLimit: Int = 32

    /// Gives the stored form of a node. Only the root may be absent from a sound file.
    private let load: (UInt64) -> Bytes?
    private var root: DirectoryNode = DirectoryNode(level: 0)
    /// It is stored before the root.
    private var lastNumber: UInt64 = 0
    /// The nodes to store, and with nil those to delete.
    private var changes: [UInt64: DirectoryNode?] = [:]

    init(load: @escaping (UInt64) -> Bytes?) {
        self.load = load
        guard var reader = load(0).map(ByteReader.init) else { return }
        trappingOnDamage { () throws(DatabaseError) in
            lastNumber = try reader.readVarying()
            root = try DirectoryNode(reading: &reader)
        }
    }

    // MARK: Searching

    /// The first block that ends with a later entry than `entry` or, unless that is skipped, an equal one.
    func first(from entry: Bytes, skippingEqual: Bool = false) -> Place? {
        var node = root
        while case let index = node.position(of: entry, skippingEqual: skippingEqual), index < node.count {
            if node.level == 0 { return (node, index) }
            node = child(index, of: node)
        }
        return nil
    }

    /// The last block that ends with an earlier entry than `entry`, or with nil the last of all.
    func last(before entry: Bytes?) -> Place? { last(before: entry, under: root) }

    private func last(before entry: Bytes?, under node: DirectoryNode) -> Place? {
        let index = entry.map { node.position(of: $0) } ?? node.count
        if node.level == 0 { return index > 0 ? (node, index - 1) : nil }
        if index < node.count, let found = last(before: entry, under: child(index, of: node)) { return found }
        return index > 0 ? last(before: nil, under: child(index - 1, of: node)) : nil
    }

    @inline(never)
    private func child(_ index: Int, of parent: DirectoryNode) -> DirectoryNode {
        if let node = parent.children[index].node { return node }
        guard var reader = load(parent.children[index].number).map(ByteReader.init) else {
            return DirectoryNode(level: 0)
        }
        let node = trappingOnDamage { () throws(DatabaseError) in
            let node = try DirectoryNode(reading: &reader)
            guard node.level == parent.level - 1 else { throw .damaged("an index's directory is malformed") }
            return node
        }
        parent.children[index].node = node
        return node
    }

    // MARK: Changing

    /// The number of the block that ends with `entry`, if there is one.
    func number(endingWith entry: [UInt8]) -> UInt64? {
        guard let (leaf, index) = entry.withUnsafeBytes({ first(from: $0) }), leaf.lastEntry(index) == entry[...] else {
            return nil
        }
        return leaf.children[index].number
    }

    /// A number that nothing has.
    func issueNumber() -> UInt64 {
        lastNumber += 1
        changes[0] = root
        return lastNumber
    }

    /// Adds a block. No other may end with the same entry.
    func insert(_ number: UInt64, endingWith entry: [UInt8]) {
        edit(at: entry) { $0.insert(DirectoryNode.Child(number: number), endingWith: entry[...], at: $1) }
    }

    /// Removes a block, which must be there.
    func remove(endingWith entry: [UInt8]) {
        edit(at: entry) { leaf, index in _ = leaf.remove(at: index) }
    }

    /// Passes `store` each changed node's number and stored form, or nil if it is to be deleted.
    func drainChanges<Failure>(_ store: (UInt64, Bytes?) throws(Failure) -> Void) throws(Failure) {
        var output = ByteBuffer()
        defer { output.truncate() }
        if changes[0] != nil { changes[0] = .some(root.count == 0 ? nil : root) }
        for (number, node) in exchange(&changes, with: [:]).sorted(by: { $0.key < $1.key }) {
            output.truncate()
            if number == 0 { output.append(varying: lastNumber) }
            node?.encode(into: &output)
            try store(number, node == nil ? nil : output.bytes)
        }
    }

    private func edit(at entry: [UInt8], _ body: (DirectoryNode, Int) -> Void) {
        entry.withUnsafeBytes { edit(root, numbered: 0, at: $0, body) }
        if root.count > Self.childLimit {
            let old = root
            root = DirectoryNode(level: old.level + 1)
            link(old.split(), as: issueNumber(), at: 0, of: root)
            link(old, as: issueNumber(), at: 0, of: root)
        }
        while root.level > 0, root.count == 1 {
            changes[root.children[0].number] = .some(nil)
            root = child(0, of: root)
            changes[0] = root
        }
    }

    /// Only a node that is empty is removed. Merging thin ones would save little: there is a child for each block.
    private func edit(
        _ node: DirectoryNode, numbered number: UInt64, at entry: Bytes, _ body: (DirectoryNode, Int) -> Void
    ) {
        guard node.level > 0 else {
            changes[number] = node
            return body(node, node.position(of: entry))
        }
        let index = min(node.position(of: entry), node.count - 1)
        let (below, belowNumber) = (child(index, of: node), node.children[index].number)
        edit(below, numbered: belowNumber, at: entry, body)
        if (1...Self.childLimit).contains(below.count), below.lastEntry(below.count - 1) == node.lastEntry(index) {
            return
        }
        changes[number] = node
        changes[belowNumber] = .some(nil)
        node.remove(at: index)
        if below.count > Self.childLimit { link(below.split(), as: issueNumber(), at: index, of: node) }
        if below.count > 0 { link(below, as: belowNumber, at: index, of: node) }
    }

    private func link(_ node: DirectoryNode, as number: UInt64, at index: Int, of parent: DirectoryNode) {
        parent.insert(
            DirectoryNode.Child(number: number, node: node), endingWith: node.lastEntry(node.count - 1), at: index)
        changes[number] = node
    }
}
