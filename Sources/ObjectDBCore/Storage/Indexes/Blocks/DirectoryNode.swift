/// A node of a ``BlockDirectory``: the numbers of blocks or of lower nodes, each with the last entry that lies under it.
final class DirectoryNode {
    struct Child {
        let number: UInt64
        /// Nil for a block, and until it is first needed.
        var node: DirectoryNode?
    }

    /// Zero if the children are blocks.
    let level: UInt8
    var children: [Child] = []
    /// The last entries lie end to end, which makes a search quicker than an array for each would.
    private var entries: [UInt8] = []
    private var offsets: [Int] = [0]

    init(level: UInt8) {
        self.level = level
    }

    /// The stored form is the level, and then for each child its number, its entry's length and the entry.
    convenience init(reading reader: inout ByteReader) throws(DatabaseError) {
        self.init(level: try reader.read(raw: UInt8.self))
        while reader.rest.count > 0 {
            children.append(Child(number: UInt64(try reader.readVarying(upTo: 1 << 48 - 1))))
            entries += try reader.read(reader.readVarying(upTo: reader.rest.count))
            offsets.append(entries.count)
        }
    }

    func encode(into output: inout ByteBuffer) {
        output.append(byte: level)
        for (index, child) in children.enumerated() {
            output.append(varying: child.number)
            output.append(varying: UInt64(lastEntry(index).count))
            lastEntry(index).withUnsafeBytes { output.append($0) }
        }
    }

    var count: Int { children.count }

    func lastEntry(_ index: Int) -> ArraySlice<UInt8> { entries[offsets[index]..<offsets[index + 1]] }

    /// The first child that ends with a later entry than `entry` or, unless that is skipped, an equal one.
    func position(of entry: Bytes, skippingEqual: Bool = false) -> Int {
        entries.withUnsafeBytes { entries in
            offsets.withUnsafeBufferPointer { offsets in
                (0..<offsets.count - 1).partitionPoint {
                    entries[range: offsets[$0]..<offsets[$0 + 1]].compare(entry) < (skippingEqual ? 1 : 0)
                }
            }
        }
    }

    func insert(_ child: Child, endingWith entry: ArraySlice<UInt8>, at index: Int) {
        children.insert(child, at: index)
        entries.insert(contentsOf: entry, at: offsets[index])
        offsets.insert(offsets[index], at: index)
        for later in index + 1..<offsets.count { offsets[later] += entry.count }
    }

    @discardableResult
    func remove(at index: Int) -> Child {
        let length = offsets[index + 1] - offsets[index]
        entries.removeSubrange(offsets[index]..<offsets[index + 1])
        offsets.remove(at: index + 1)
        for later in index + 1..<offsets.count { offsets[later] -= length }
        return children.remove(at: index)
    }

    /// Moves the later half of the children to a new node.
    func split() -> DirectoryNode {
        let sibling = DirectoryNode(level: level)
        let kept = count / 2
        for index in kept..<count { sibling.insert(children[index], endingWith: lastEntry(index), at: sibling.count) }
        while count > kept { remove(at: count - 1) }
        return sibling
    }
}
