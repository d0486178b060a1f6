/// One keyspace of one version, read straight from its pages. Each page and value is verified when it is first used.
///
/// LMDB trusts its pages, and dies of a signal or misses a key where they are damaged. So reads search here instead,
/// and a write searches here before it lets LMDB do so.
struct PageTree {
    typealias Entry = Transaction.Entry

    /// A verified page, with its place in the tree.
    struct Subtree {
        let page: Page
        let bounds: KeyBounds
        /// One for a leaf.
        let height: Int
    }

    let keyspace: Keyspace
    let record: TreeRecord
    let pages: VersionPages
    /// Where the record is.
    private let address: UnsafeRawPointer

    init(of keyspace: Keyspace, in pages: VersionPages) {
        self.keyspace = keyspace
        self.pages = pages
        (record, address) = pages.record(of: keyspace)
    }

    // MARK: Searching

    func get(_ key: Bytes) throws(DatabaseError) -> Bytes? {
        guard let leaf = try leaf(for: key) else { return nil }
        let index = leaf.page.position(of: key)
        if index < leaf.page.nodeCount, leaf.page.key(index).compare(key) == 0 {
            return try entry(index, of: leaf.page).value
        }
        _ = try entries(around: index, of: leaf)
        return nil
    }

    /// The entries on both sides of `key`. That both are sound shows that damage hides none between them.
    func entries(around key: Bytes) throws(DatabaseError) -> (before: Entry?, atOrAfter: Entry?) {
        guard let leaf = try leaf(for: key) else { return (nil, nil) }
        return try entries(around: leaf.page.position(of: key), of: leaf)
    }

    /// Verifies the pages beside those that lead to `key`, which LMDB may merge with them when it deletes the key.
    func verifySiblings(of key: Bytes) throws(DatabaseError) {
        guard let own = try leaf(for: key), !pages.isVerified(own.page.start), var branch = try root else { return }
        while branch.height > 1 {
            let index = branch.page.position(of: key, from: 1, skippingEqual: true) - 1
            for sibling in max(index - 1, 0)..<min(index + 2, branch.page.nodeCount) {
                // To move a branch's nodes, LMDB looks up its lowest key.
                var lowest = try child(sibling, of: branch)
                while lowest.height > 1 { lowest = try child(0, of: lowest) }
            }
            branch = try child(index, of: branch)
        }
        pages.didVerify(own.page.start)
    }

    /// - Parameter justBefore: Whether to find the leaf for the keys just below `key` instead.
    @inline(__always)
    private func leaf(for key: Bytes, justBefore: Bool = false) throws(DatabaseError) -> Subtree? {
        guard var subtree = try root else { return nil }
        while subtree.height > 1 {
            subtree = try child(subtree.page.position(of: key, from: 1, skippingEqual: !justBefore) - 1, of: subtree)
        }
        return subtree
    }

    private func entries(around index: Int, of leaf: Subtree) throws(DatabaseError) -> (Entry?, Entry?) {
        var before: Entry?
        var after: Entry?
        if index > 0 {
            before = try entry(index - 1, of: leaf.page)
        } else if let lower = leaf.bounds.lower, let previous = try self.leaf(for: lower, justBefore: true) {
            before = try entry(previous.page.nodeCount - 1, of: previous.page)
        }
        if index < leaf.page.nodeCount {
            after = try entry(index, of: leaf.page)
        } else if let upper = leaf.bounds.upper, let next = try self.leaf(for: upper) {
            after = try entry(0, of: next.page)
        }
        return (before, after)
    }

    // MARK: Verifying

    // What is remembered is the node that leads to a page or a value, since a damaged node may lead to a sound one.

    /// Nil for an empty keyspace.
    var root: Subtree? {
        @inline(__always) get throws(DatabaseError) {
            if !pages.isVerified(address) { try verifyRoot() }
            guard record.height > 0 else { return nil }
            return Subtree(page: pages.page(at: record.root), bounds: KeyBounds(), height: Int(record.height))
        }
    }

    @inline(__always)
    func child(_ index: Int, of branch: Subtree) throws(DatabaseError) -> Subtree {
        let number = branch.page.child(index)
        let bounds = branch.bounds.narrowed(toChild: index, of: branch.page)
        if !pages.isVerified(branch.page.address(ofNode: index)) {
            try verifyPage(number, within: bounds, height: branch.height - 1)
            pages.didVerify(branch.page.address(ofNode: index))
        }
        return Subtree(page: pages.page(at: number), bounds: bounds, height: branch.height - 1)
    }

    /// The value of a leaf's node without its checksum, or nil if the two do not match.
    func soundValue(_ index: Int, of leaf: Page) -> Bytes? {
        guard pages.overflowLength(index, of: leaf) != nil else { return nil }
        let stored = pages.value(index, of: leaf)
        return ValueChecksum.matches(stored, at: leaf.key(index)) ? ValueChecksum.removed(from: stored) : nil
    }

    var checksumError: DatabaseError { pages.damage("an entry of its \(keyspace) fails its checksum") }

    @inline(__always)
    private func entry(_ index: Int, of leaf: Page) throws(DatabaseError) -> Entry {
        if !pages.isVerified(leaf.address(ofNode: index)) {
            guard soundValue(index, of: leaf) != nil else { throw checksumError }
            pages.didVerify(leaf.address(ofNode: index))
        }
        return (leaf.key(index), ValueChecksum.removed(from: pages.value(index, of: leaf)))
    }

    @inline(never)
    private func verifyRoot() throws(DatabaseError) {
        var isSound = record.flags == 0 && (record.height > 0 || record.isEmpty)
        if isSound, !record.isEmpty {
            try verifyPage(record.root, within: KeyBounds(), height: Int(record.height))
            let nodeCount = UInt64(pages.page(at: record.root).nodeCount)
            isSound = nodeCount == record.rootNodeCount ?? nodeCount && !sharesRoot
        }
        guard isSound else { throw pages.damage("the record of its \(keyspace) is not as it was written") }
        pages.didVerify(address)
    }

    /// Whether another keyspace claims the same root.
    var sharesRoot: Bool {
        Keyspace.allCases.contains { $0 != keyspace && pages.record(of: $0).record.root == record.root }
    }

    @inline(never)
    private func verifyPage(_ number: UInt64, within bounds: KeyBounds, height: Int) throws(DatabaseError) {
        guard let page = pages.page(ifInUse: number),
            page.isWellFormed(as: height > 1 ? .branch : .leaf, number: number), page.isOrdered(within: bounds)
        else { throw pages.damage("page \(number) of its \(keyspace) is not as it was written") }
    }
}
