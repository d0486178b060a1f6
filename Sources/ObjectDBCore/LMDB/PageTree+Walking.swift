// Going through a whole keyspace, for checking, copying and salvage.

extension PageTree {
    /// Passes `visit` every key in order, with its value or, if that fails its checksum, nil. It throws at a bad page.
    func forEachEntry(_ visit: (_ key: Bytes, _ value: Bytes?) throws(DatabaseError) -> Void) throws(DatabaseError) {
        var entries: UInt64 = 0
        var pageCount: UInt64 = 0
        var isSound = true
        func walk(_ subtree: Subtree) throws(DatabaseError) {
            pageCount += 1
            for index in 0..<subtree.page.nodeCount {
                guard subtree.height == 1 else {
                    try walk(child(index, of: subtree))
                    continue
                }
                let value = soundValue(index, of: subtree.page)
                entries += 1
                pageCount += UInt64(pages.overflowLength(index, of: subtree.page) ?? 0)
                isSound = isSound && value != nil
                try visit(subtree.page.key(index), value)
            }
        }
        if let root = try root { try walk(root) }
        guard entries == record.entries, pageCount == record.pageCount || !isSound else {
            throw pages.damage(
                "its \(keyspace) have \(entries) entries on \(pageCount) pages, "
                    + "instead of \(record.entries) on \(record.pageCount)")
        }
    }

    /// Passes `visit` every entry that can be reached and matches its checksum, even on a page that is damaged.
    @_optimize(size)
    func forEachSalvageableEntry(_ visit: (Entry) -> Void) {
        var visited: Set<UInt64> = []
        var pending = sharesRoot ? [] : [(number: record.root, bounds: KeyBounds())]
        while let (number, bounds) = pending.popLast() {
            guard visited.insert(number).inserted, let page = pages.page(ifInUse: number) else { continue }
            let nodes = (0..<max(page.nodeCount, 0)).filter(page.fits(node:))
            guard page.kind == .branch else {
                // An entry that is out of bounds may be another keyspace's, which its checksum does not tell.
                for index in nodes where bounds.contains(page.key(index)) {
                    if let value = soundValue(index, of: page) { visit((page.key(index), value)) }
                }
                continue
            }
            let isOrdered = page.isWellFormed(as: .branch, number: number) && page.isOrdered(within: bounds)
            for index in nodes {
                pending.append((page.child(index), isOrdered ? bounds.narrowed(toChild: index, of: page) : bounds))
            }
        }
    }
}
