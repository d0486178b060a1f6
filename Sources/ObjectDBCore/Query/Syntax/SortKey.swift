/// One thing to sort by.
package struct SortKey: Hashable, Sendable {
    /// How strings are put in order.
    package enum Collation: Hashable, Sendable {
        case bytes
        /// By their bytes, once they are folded as `[c]` folds.
        case caseless
        /// In ``NaturalOrder``.
        case natural
        /// By how well they answer a search.
        case relevance(to: String)
    }

    package var path: PropertyPath
    package var ascending: Bool
    /// It must be `bytes` unless the path leads to a string.
    package var collation: Collation
    /// Whether a path that crosses a nil link sorts as nil does, and not after every value.
    package var chainsOptionals: Bool = false

    package init(_ path: PropertyPath, ascending: Bool = true, collation: Collation = .bytes) {
        self.path = path
        self.ascending = ascending
        self.collation = collation
    }

    /// The best answer to a search comes first.
    package init(_ path: PropertyPath, relevanceTo search: String) {
        self.init(path, ascending: false, collation: .relevance(to: search))
    }
}
