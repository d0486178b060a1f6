/// The reverse index of a column that holds links: for each target, the rows that link to it.
package final class Backlinks {
    package typealias Source = (row: RowKey, count: Int)

    /// What is known of the links to one target, so that a loop over them does not start afresh each time.
    private struct Outline {
        var count: Int?
        /// The first row of some blocks, in order, each with the number of links from the rows before it.
        var landmarks: [(row: RowKey, index: Int)] = []
    }

    /// A target with fewer links gets no outline, which bounds the memory that outlines take.
    private static let outlineThreshold: Int = 64

    package let tree: IndexTree
    /// Held by the caches, and kept true through a write's changes.
    private var outlines: [RowID: Outline]?
    private let store: Store
    private var key: IndexKey = IndexKey()
    private let relinkedRows: RowRecorder

    init(column: SchemaID, store: Store) {
        self.store = store
        tree = IndexTree(id: column, store: store)
        relinkedRows = RowRecorder(.relinked(column: column), store: store)
    }

    /// The rows that link to `target`, in creation order, each with how many times it does.
    package func sources(of target: RowID) -> [Source] {
        var sources: [Source] = []
        tree.visitRows(under: key(for: target)) { row, count in
            sources.append((row, count))
            return true
        }
        return sources
    }

    /// Whether `row` links to `target`, at the cost of a seek.
    func contains(_ target: RowID, from row: RowKey) -> Bool {
        var first: RowKey?
        let isSearched = tree.visitBlocks(under: key(for: target), from: row) { block, range in
            first = block.row(at: 0, in: range)
            return false
        }
        return isSearched ? first == row : sources(of: target).contains { $0.row == row }
    }

    /// The number of links to `target`.
    /// - Complexity: A seek for each block of them the first time, and then O(1).
    func count(of target: RowID) -> Int {
        if let count = outline(of: target)?.count { return count }
        var count = 0
        let isCounted = tree.visitBlocks(under: key(for: target), from: 0) { block, range in
            count += block.total(in: range)
            return true
        }
        if !isCounted { count = sources(of: target).reduce(0) { $0 + $1.count } }
        if count >= Self.outlineThreshold { editOutline(of: target) { $0.count = count } }
        return count
    }

    /// The row that the link at `index` comes from, in the order of ``sources(of:)``. Nil past the last link.
    /// - Complexity: One seek, and one for each block before the link that no earlier call has passed.
    func source(at index: Int, of target: RowID) -> RowKey? {
        let (start, lastKnown) = landmark(atOrBefore: index, of: target)
        var passed = start.index
        var found: RowKey?
        var landmarks: [(row: RowKey, index: Int)] = []
        let isSearched = tree.visitBlocks(under: key(for: target), from: start.row) { block, range in
            if passed >= lastKnown + Self.outlineThreshold {
                landmarks.append((block.row(at: range.lowerBound), passed))
            }
            found = block.row(at: index - passed, in: range)
            if found == nil { passed += block.total(in: range) }
            return found == nil
        }
        if !landmarks.isEmpty { editOutline(of: target) { $0.landmarks += landmarks } }
        guard !isSearched else { return found }
        passed = 0
        return sources(of: target).first { source in
            passed += source.count
            return index < passed
        }?.row
    }

    /// The nearest known place to start from, and the index of the last one that is known.
    private func landmark(atOrBefore index: Int, of target: RowID) -> ((row: RowKey, index: Int), last: Int) {
        let landmarks = outline(of: target)?.landmarks ?? []
        let place = landmarks.indices.partitionPoint { landmarks[$0].index <= index }
        return (place == 0 ? (0, 0) : landmarks[place - 1], landmarks.last?.index ?? 0)
    }

    /// Nil in a write that has failed, since its reads may have lost changes that the outline followed.
    private func outline(of target: RowID) -> Outline? {
        outlines?[target].flatMap { store.failure == nil ? $0 : nil }
    }

    private func editOutline(of target: RowID, _ edit: (inout Outline) -> Void) {
        guard store.failure == nil else { return }
        if outlines == nil { store.caches.hold([:], in: self, at: \.outlines) }
        var outline = outlines?.removeValue(forKey: target) ?? Outline()
        edit(&outline)
        outlines?[target] = outline
    }

    // MARK: Changing

    /// Records a link, if `value` is one.
    func add(_ value: Value, from row: RowKey) {
        if let target = value.target { change(target, from: row, by: 1) }
    }

    func remove(_ value: Value, from row: RowKey) {
        if let target = value.target { change(target, from: row, by: -1) }
    }

    private func change(_ target: RowID, from row: RowKey, by count: Int16) {
        tree.change(key(for: target), row: row, by: count)
        relinkedRows.record(target.key, of: target.table)
        guard outlines?[target] != nil else { return }
        editOutline(of: target) { outline in
            outline.count? += Int(count)
            while let last = outline.landmarks.last, last.row > row { outline.landmarks.removeLast() }
        }
    }

    private func key(for target: RowID) -> Bytes {
        key.reset()
        key.append(.link(target))
        return key.bytes
    }
}
