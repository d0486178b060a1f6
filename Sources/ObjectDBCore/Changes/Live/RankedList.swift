/// A sequence of ids in which reading, inserting and removing at any index take O(log n).
struct RankedList: ~Copyable {
    /// A leaf has ids, and a branch has children. Nodes that empty are dropped, and sparse ones are not merged.
    private final class Node {
        var ids: [MemberID] = []
        var children: [Node] = []
        /// The number of ids under each child, side by side so that finding one touches few cache lines.
        var counts: [Int] = []

        init(ids: ArraySlice<MemberID>) {
            self.ids = Array(ids)
        }

        init(children: ArraySlice<Node>) {
            self.children = Array(children)
            counts = children.map(\.count)
        }

        var count: Int { counts.reduce(ids.count, +) }

        /// The child that has `index`, which becomes an index in that child. The end belongs to the last one.
        func child(at index: inout Int) -> Int {
            var child = 0
            while child < counts.count - 1, index >= counts[child] {
                index -= counts[child]
                child += 1
            }
            return child
        }

        /// - Returns: The upper half, if the node had to split.
        func insert(_ id: MemberID, at index: Int) -> Node? {
            guard !children.isEmpty else {
                ids.insert(id, at: index)
                guard ids.count > 2 * leafSize else { return nil }
                defer { ids.removeSubrange(leafSize...) }
                return Node(ids: ids[leafSize...])
            }
            var index = index
            let child = child(at: &index)
            counts[child] += 1
            guard let upper = children[child].insert(id, at: index) else { return nil }
            children.insert(upper, at: child + 1)
            counts[child...child] = [counts[child] - upper.count, upper.count]
            guard children.count > 2 * branchSize else { return nil }
            defer {
                children.removeSubrange(branchSize...)
                counts.removeSubrange(branchSize...)
            }
            return Node(children: children[branchSize...])
        }

        func remove(at index: Int) -> MemberID {
            guard !children.isEmpty else { return ids.remove(at: index) }
            var index = index
            let child = child(at: &index)
            let id = children[child].remove(at: index)
            counts[child] -= 1
            if counts[child] == 0 {
                children.remove(at: child)
                counts.remove(at: child)
            }
            return id
        }

        func appendIDs(to all: inout [MemberID]) {
            all += ids
            for child in children { child.appendIDs(to: &all) }
        }
    }

    // A node splits at twice its size.
    private static let leafSize: Int = 128
    private static let branchSize: Int = 16

    private var root: Node
    private(set) var count: Int

    init(_ ids: [MemberID] = []) {
        func pieces<T>(of all: [T], size: Int) -> [ArraySlice<T>] {
            stride(from: 0, to: all.count, by: size).map { all[$0...].prefix(size) }
        }
        var level = pieces(of: ids, size: Self.leafSize).map(Node.init(ids:))
        while level.count > 1 { level = pieces(of: level, size: Self.branchSize).map(Node.init(children:)) }
        root = level.first ?? Node(ids: [])
        count = ids.count
    }

    var all: [MemberID] {
        var all: [MemberID] = []
        all.reserveCapacity(count)
        root.appendIDs(to: &all)
        return all
    }

    subscript(index: Int) -> MemberID {
        var node = root
        var index = index
        while !node.children.isEmpty { node = node.children[node.child(at: &index)] }
        return node.ids[index]
    }

    /// How many ids at the front satisfy `isBefore`, which no later one may.
    func partitionPoint(where isBefore: (MemberID) -> Bool) -> Int {
        (0..<count).partitionPoint { isBefore(self[$0]) }
    }

    mutating func insert(_ id: MemberID, at index: Int) {
        if let upper = root.insert(id, at: index) { root = Node(children: [root, upper]) }
        count += 1
    }

    @discardableResult
    mutating func remove(at index: Int) -> MemberID {
        count -= 1
        return root.remove(at: index)
    }
}

// MARK: Invariants

extension RankedList {
    /// What is wrong with the tree, if anything is, as the end of a sentence about it.
    /// - Complexity: O(n).
    func brokenInvariant() -> String? {
        guard root.count == count else { return "has the wrong length" }
        var level = [root]
        while let first = level.first {
            for node in level {
                guard node.children.isEmpty == first.children.isEmpty else { return "has leaves at different depths" }
                guard node.children.isEmpty || node.ids.isEmpty else { return "has ids in a branch" }
                guard node.counts == node.children.map(\.count) else { return "has a branch that miscounts its ids" }
                guard !node.counts.contains(0) else { return "has an empty node" }
                guard node.ids.count <= 2 * Self.leafSize, node.children.count <= 2 * Self.branchSize else {
                    return "has a node that should have split"
                }
            }
            level = level.flatMap(\.children)
        }
        return nil
    }
}
