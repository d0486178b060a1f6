extension PageTree {
    /// Passes `visit` each key whose value may differ in another version. It costs the pages that differ.
    ///
    /// No page is reused while either version is being read, so a page that both have is the same in both.
    func forEachKey(differingIn other: PageTree, _ visit: (Bytes) throws(DatabaseError) -> Void) throws(DatabaseError) {
        var ours: [UInt64] = []
        var theirs: [UInt64] = []
        for level in stride(from: max(height, other.height), to: 0, by: -1) {
            if level == height { ours = [root] } else { ours = try children(of: ours) }
            if level == other.height { theirs = [other.root] } else { theirs = try other.children(of: theirs) }
            let shared = Set(ours).intersection(theirs)
            ours.removeAll(where: shared.contains)
            theirs.removeAll(where: shared.contains)
        }
        var left = Leaves(ours[...], of: self)
        var right = Leaves(theirs[...], of: other)
        var old = try left.next()
        var new = try right.next()
        while old != nil || new != nil {
            var order = old == nil ? 1 : -1
            var isSame = false
            if let old, let new {
                order = old.key.compare(new.key)
                isSame = old.node.compare(new.node) == 0
            }
            if !isSame, let key = order > 0 ? new?.key : old?.key { try visit(key) }
            if order <= 0 { old = try left.next() }
            if order >= 0 { new = try right.next() }
        }
    }

    private func children(of branches: [UInt64]) throws(DatabaseError) -> [UInt64] {
        var children: [UInt64] = []
        for number in branches {
            let branch = try page(number)
            for index in 0..<branch.nodeCount { children.append(try branch.child(index)) }
        }
        return children
    }
}

/// The entries of some leaves, in order.
private struct Leaves {
    private let tree: PageTree
    private var numbers: ArraySlice<UInt64>
    private var index: Int = 0

    init(_ numbers: ArraySlice<UInt64>, of tree: PageTree) {
        self.numbers = numbers
        self.tree = tree
    }

    mutating func next() throws(DatabaseError) -> (key: Bytes, node: Bytes)? {
        while let number = numbers.first {
            let leaf = try tree.page(number)
            if index < leaf.nodeCount {
                index += 1
                return try leaf.entry(index - 1)
            }
            numbers.removeFirst()
            index = 0
        }
        return nil
    }
}
