// Whole-file views of a read, for checking, copying and measuring.

extension Transaction {
    /// The bytes of the pages that hold data.
    var usedSize: Int { Int(min(pages.usedPageCount, UInt64(pages.pageCount))) * pages.pageSize }

    /// The version's pages with all that was verified forgotten, since a disk can fail at any time.
    ///
    /// Only writes need the list of free pages, so damage to it is for ``verifyFreeList()`` to report.
    func unverifiedPages() -> VersionPages {
        VersionPages(pages, excluding: try? FreePages(of: pages))
    }

    /// Passes `visit` every entry in key order, and throws at the first that is not as it was written.
    func forEachVerifiedEntry(in keyspace: Keyspace, _ visit: (Entry) throws(DatabaseError) -> Void)
        throws(DatabaseError)
    {
        let tree = PageTree(of: keyspace, in: unverifiedPages())
        try tree.forEachEntry { key, value throws(DatabaseError) in
            guard let value else { throw tree.checksumError }
            try visit((key, value))
        }
    }

    /// Throws if the list of free pages is not sound. It can be found only while no later commit has been made.
    func verifyFreeList() throws(DatabaseError) {
        guard let free = try FreePages(of: pages), free.lostCount > 0 else { return }
        throw damage("\(free.lostCount) of its pages are neither in use nor free")
    }
}
