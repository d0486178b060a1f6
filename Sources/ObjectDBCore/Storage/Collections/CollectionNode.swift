/// A node of a collection's tree: a leaf of values, or a branch that knows how many values lie under each child.
package final class CollectionNode {
    struct Child {
        let id: UInt32
        var count: Int
        /// Nil until it is first needed.
        var node: CollectionNode?
    }

    /// Four leaves of this size share a page.
    static let leafSizeLimit: Int = 960
    static let childLimit: Int = 128

    var values: [Value] = []
    var children: [Child] = []
    /// The size of `values` when stored, or a little more.
    var size: Int = 0
    var isChanged: Bool = true

    init(values: [Value] = [], children: [Child] = []) {
        self.values = values
        self.children = children
        size = values.reduce(0) { $0 + Self.size(of: $1) }
    }

    /// The stored form is twice the number of entries, plus one for a branch; then tagged values, or ids and counts.
    package convenience init(reading reader: inout ByteReader) throws(DatabaseError) {
        let header = try reader.readVarying(upTo: 2 * reader.rest.count + 1)
        var values: [Value] = []
        var children: [Child] = []
        for _ in 0..<header / 2 {
            if header.isMultiple(of: 2) {
                values.append(try reader.readTaggedValue())
            } else {
                let id = try reader.readVarying(upTo: Int(UInt32.max))
                children.append(Child(id: UInt32(id), count: try reader.readVarying(upTo: 1 << 40)))
            }
        }
        self.init(values: values, children: children)
        isChanged = false
    }

    /// One value of a stored node, or nil if the node is a branch.
    static func value(at index: Int, inStored bytes: Bytes) throws(DatabaseError) -> Value? {
        var reader = ByteReader(bytes)
        guard try reader.readVarying().isMultiple(of: 2) else { return nil }
        for _ in 0..<index { try reader.skipTaggedValue() }
        return try reader.readTaggedValue()
    }

    func encode(into output: inout ByteBuffer) {
        output.append(varying: UInt64(isLeaf ? 2 * values.count : 2 * children.count + 1))
        for value in values { output.append(tagged: value) }
        for child in children {
            output.append(varying: UInt64(child.id))
            output.append(varying: UInt64(child.count))
        }
    }

    var isLeaf: Bool { children.isEmpty }

    var count: Int { children.reduce(values.count) { $0 + $1.count } }

    var isOverfull: Bool { isLeaf ? size > Self.leafSizeLimit && values.count > 1 : children.count > Self.childLimit }

    /// The child that holds `index`, and the index within it. One past the end belongs to the last child.
    func locate(_ index: Int) -> (child: Int, index: Int) {
        var child = 0
        var rest = index
        while child < children.count - 1, rest >= children[child].count {
            rest -= children[child].count
            child += 1
        }
        return (child, rest)
    }

    /// Moves the later entries to a new node: only the last if the collection is growing at its end, or else half.
    func split(atEnd: Bool) -> CollectionNode {
        let entryCount = values.count + children.count
        let kept = atEnd ? entryCount - 1 : entryCount / 2
        let sibling = CollectionNode(values: Array(values.dropFirst(kept)), children: Array(children.dropFirst(kept)))
        values.removeLast(sibling.values.count)
        children.removeLast(sibling.children.count)
        size -= sibling.size
        return sibling
    }

    static func size(of value: Value) -> Int {
        switch value {
        case .null, .bool: 2
        case .link: 6
        case .string, .data: value.variableSize + 3
        case .decimal, .uuid, .objectId: 18
        default: 2 + (64 - (value.word ?? 0).magnitude.leadingZeroBitCount) / 7
        }
    }
}
