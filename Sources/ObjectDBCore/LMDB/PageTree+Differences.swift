extension PageTree {
    /// Passes `visit` each key whose value may differ in another version. It costs the pages that differ.
    ///
    /// No page is reused while either version is being read, so a page that both have is the same in both.
    func forEachKey(differingIn other: PageTree, _ visit: (Bytes) throws(DatabaseError) -> Void) throws(DatabaseError) {
        var ours: [Subtree] = []
        var theirs: [Subtree] = []
        for level in stride(from: max(record.height, other.record.height), to: 0, by: -1) {
            ours = try subtrees(at: level, under: ours)
            theirs = try other.subtrees(at: level, under: theirs)
            let shared = Set(ours.map(\.page.start)).intersection(theirs.map(\.page.start))
            ours.removeAll { shared.contains($0.page.start) }
            theirs.removeAll { shared.contains($0.page.start) }
        }
        var left = ours.lazy.flatMap(Self.nodes).makeIterator()
        var right = theirs.lazy.flatMap(Self.nodes).makeIterator()
        var old = left.next()
        var new = right.next()
        while old != nil || new != nil {
            var order = old == nil ? 1 : -1
            var isSame = false
            if let old, let new {
                order = old.key.compare(new.key)
                isSame = old.node.compare(new.node) == 0
            }
            if !isSame, let key = order > 0 ? new?.key : old?.key { try visit(key) }
            if order <= 0 { old = left.next() }
            if order >= 0 { new = right.next() }
        }
    }

    private func subtrees(at level: UInt16, under branches: [Subtree]) throws(DatabaseError) -> [Subtree] {
        if level == record.height, let root = try root { return [root] }
        var children: [Subtree] = []
        for branch in branches {
            for index in 0..<branch.page.nodeCount { children.append(try child(index, of: branch)) }
        }
        return children
    }

    /// Each key of a leaf, with all the bytes of its node. For a long value, those have the number of its first page.
    private static func nodes(of leaf: Subtree) -> [(key: Bytes, node: Bytes)] {
        (0..<leaf.page.nodeCount).map { (leaf.page.key($0), leaf.page.node($0)) }
    }
}
