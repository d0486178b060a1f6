/// The changes to a map, by key.
package struct KeyChanges {
    package let deleted: [String]
    package let inserted: [String]
    /// A key that was removed and set again counts as modified.
    package let modified: [String]

    package init(_ changes: CollectionChanges) {
        func strings(_ keys: Set<Value>) -> [String] {
            keys.sorted().compactMap { if case .string(let key) = $0 { key } else { nil } }
        }
        let removed = Set(changes.removed.map(\.key))
        let added = Set(changes.added.map(\.key))
        deleted = strings(removed.subtracting(added))
        inserted = strings(added.subtracting(removed))
        modified = strings(removed.intersection(added).union(changes.edited.map(\.key)))
    }
}
