/// How a collection differs from what it was. Removing `removed` and then inserting `added` turns the old into the new.
package struct CollectionChanges: Sendable {
    package struct Entry: Sendable {
        package let id: MemberID
        package fileprivate(set) var index: Int
        package let value: Value
        /// Its key, if the source is a map.
        package let key: Value

        init(_ id: MemberID, at index: Int, in source: any LiveSource) {
            let member = source.member(id)
            (self.id, self.index, value, key) = (id, index, member.value, member.key)
        }
    }

    /// What left or moved, by ascending old index.
    package private(set) var removed: [Entry] = []
    /// What entered or moved, by ascending new index.
    package private(set) var added: [Entry] = []
    /// What was there before and has been modified, whether or not it moved, by ascending new index.
    package private(set) var edited: [Entry] = []

    package init() {}

    package var isEmpty: Bool { removed.isEmpty && added.isEmpty && edited.isEmpty }

    package var deletions: [Int] { removed.map(\.index) }

    package var insertions: [Int] { added.map(\.index) }

    /// The old indices of what was modified and did not move.
    package var modifications: [Int] { newModifications.shifted(across: insertions, and: deletions) }

    /// The new indices of the same.
    package var newModifications: [Int] { edited.excluding(added).map(\.index) }

    /// The deletions and insertions that are of one element, in order of destination.
    package var moves: [(from: Int, to: Int)] {
        let origins = removed.indicesByID
        return added.compactMap { entry in origins[entry.id].map { ($0, entry.index) } }
    }

    /// What is no longer in the collection.
    package var departed: [Entry] { removed.excluding(added) }

    /// What was not in the collection.
    package var arrived: [Entry] { added.excluding(removed) }

    /// Notes modified elements. Those that have just arrived do not count.
    mutating func setEdited(_ entries: [Entry]) {
        edited = entries.isEmpty ? [] : entries.excluding(arrived)
    }

    /// Adds what happened next, so that this leads from its old state to the new state of `later`.
    mutating func append(_ later: CollectionChanges) {
        guard !isEmpty, !later.isEmpty else {
            self = isEmpty ? later : self
            return
        }
        // What was away for a while may have been modified unseen.
        let away = departed.indicesByID
        let stale = edited.indicesByID
        let carried = later.added.filter { away[$0.id] != nil || stale[$0.id] != nil }
        let stillEdited = edited.excluding(later.removed).shifted(across: later.removed, and: later.added)
        let alsoRemoved = later.removed.excluding(added).shifted(across: added, and: removed)
        let stillAdded = added.excluding(later.removed).shifted(across: later.removed, and: later.added)
        removed = (removed + alsoRemoved).ascending
        // A list's element may have been replaced since it was added.
        let current = Dictionary(uniqueKeysWithValues: later.edited.map { ($0.id, $0) })
        added = (stillAdded.map { current[$0.id] ?? $0 } + later.added).ascending
        setEdited(((stillEdited + carried).excluding(later.edited) + later.edited).ascending)
        dropNeedlessMoves()
    }

    /// Forgets the moves of elements that are where they would be had they stayed.
    ///
    /// Such an element has as many undisturbed ones before it as it had, and is in order with the others that stay.
    private mutating func dropNeedlessMoves() {
        guard !removed.isEmpty, !added.isEmpty else { return }
        let ranks = Dictionary(uniqueKeysWithValues: removed.enumerated().map { ($1.id, $0) })
        let origins = added.enumerated().map { rank, entry in
            ranks[entry.id].flatMap { removed[$0].index - $0 == entry.index - rank ? $0 : nil }
        }
        let staying = zip(added, longestAscendingRun(in: origins)).compactMap { $1 ? $0 : nil }
        (removed, added) = (removed.excluding(staying), added.excluding(staying))
    }
}

extension CollectionChanges {
    /// From the members that a patch took out and put in. No others move.
    init(displaced: [LiveStep.Displacement], in source: any LiveSource) {
        removed = displaced.compactMap { member in member.old.map { Entry(member.id, at: $0, in: source) } }.ascending
        added = displaced.compactMap { member in member.new.map { Entry(member.id, at: $0, in: source) } }.ascending
        dropNeedlessMoves()
    }

    /// From two whole orders, with the fewest moves.
    init(from old: [MemberID], to new: [MemberID], in source: any LiveSource) {
        guard old != new else { return }
        let oldIndices = Dictionary(uniqueKeysWithValues: zip(old, 0...))
        let origins = new.map { oldIndices[$0] }
        var isKept = Array(repeating: false, count: old.count)
        for (index, stays) in longestAscendingRun(in: origins).enumerated() {
            if stays, let origin = origins[index] {
                isKept[origin] = true
            } else {
                added.append(Entry(new[index], at: index, in: source))
            }
        }
        removed = old.indices.compactMap { isKept[$0] ? nil : Entry(old[$0], at: $0, in: source) }
    }
}

extension [CollectionChanges.Entry] {
    fileprivate var ascending: Self { sorted { $0.index < $1.index } }

    fileprivate var indicesByID: [MemberID: Int] { Dictionary(uniqueKeysWithValues: map { ($0.id, $0.index) }) }

    fileprivate func excluding(_ others: Self) -> Self {
        guard !isEmpty, !others.isEmpty else { return self }
        let ids = Set(others.lazy.map(\.id))
        return filter { !ids.contains($0.id) }
    }

    fileprivate func shifted(across removed: Self, and added: Self) -> Self {
        zip(self, map(\.index).shifted(across: removed.map(\.index), and: added.map(\.index))).map { entry, index in
            var entry = entry
            entry.index = index
            return entry
        }
    }
}

extension [Int] {
    /// Where the elements at these indices are after some others are removed and added. All three arrays ascend.
    func shifted(across removed: [Int], and added: [Int]) -> [Int] {
        var gone = 0
        var come = 0
        return map { index in
            while gone < removed.count, removed[gone] < index { gone += 1 }
            while come < added.count, added[come] <= index - gone + come { come += 1 }
            return index - gone + come
        }
    }
}
