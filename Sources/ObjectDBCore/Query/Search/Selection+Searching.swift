extension Selection {
    /// The elements whose string at `path` matches a search, best first. The order so far breaks ties.
    package func searching(_ path: PropertyPath, for text: String) throws(DatabaseError) -> Selection {
        try filtered(by: Condition(searching: path, for: text)).sorted(by: [SortKey(path, relevanceTo: text)])
    }
}

extension Condition {
    /// Whether the string at `path` matches a search.
    package init(searching path: PropertyPath, for text: String) {
        self = .comparison(Comparison(.path(path), .search, .value(.string(text))))
    }
}

extension String {
    /// Whether `TEXT` would find `search` in this string.
    package func isFound(bySearch search: String) -> Bool {
        (try? ValueTest(.search, operand: .string(search), options: []))?.matches(.string(self)) == true
    }
}
