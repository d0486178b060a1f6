/// Changes that are kept in memory, in key order, and can be laid over what is stored.
final class Overlay {
    final class Change {
        private let memory: UnsafeMutableRawBufferPointer
        let key: Bytes
        /// Nil for a deletion.
        let value: Bytes?

        init(key: Bytes, value: Bytes?) {
            memory = .allocate(byteCount: key.count + (value?.count ?? 0), alignment: 1)
            let rest = UnsafeMutableRawBufferPointer(rebasing: memory[key.count...])
            memory.copyMemory(from: key)
            if let value { rest.copyMemory(from: value) }
            self.key = Bytes(rebasing: memory[..<key.count])
            self.value = value == nil ? nil : Bytes(rest)
        }

        /// A change that copies only its key, because `value` outlasts it.
        init(key: Bytes, borrowing value: Bytes) {
            memory = .allocate(byteCount: key.count, alignment: 1)
            memory.copyMemory(from: key)
            self.key = Bytes(memory)
            self.value = value
        }

        deinit {
            memory.deallocate()
        }

        fileprivate var size: Int { memory.count + 96 }
    }

    private var keyspaces: [SortedChanges] = Keyspace.allCases.map { _ in SortedChanges() }
    /// About how much memory the changes take.
    private(set) var size: Int = 0

    var isEmpty: Bool { size == 0 }

    /// Replaces any earlier change to the key.
    func record(_ change: Change, in keyspace: Keyspace) {
        size += change.size - (keyspaces[keyspace.rawValue].record(change)?.size ?? 0)
    }

    func change(at key: Bytes, in keyspace: Keyspace) -> Change? {
        keyspaces[keyspace.rawValue].nearest(to: key, steppingBack: false).flatMap {
            $0.key.compare(key) == 0 ? $0 : nil
        }
    }

    func forEachChange<Failure>(_ body: (Change, Keyspace) throws(Failure) -> Void) throws(Failure) {
        for keyspace in Keyspace.allCases {
            for change in keyspaces[keyspace.rawValue].runs.joined() { try body(change, keyspace) }
        }
    }

    /// The first entry at or after `key`, or the last before it, with these changes laid over the stored ones.
    func seek(
        _ key: Bytes, in keyspace: Keyspace, steppingBack: Bool,
        stored: (Bytes) throws(DatabaseError) -> Transaction.Entry?
    ) throws(DatabaseError) -> Transaction.Entry? {
        var bound = key
        var successor = ByteBuffer()
        defer { successor.truncate() }
        while true {
            let entry = try stored(bound)
            guard let change = keyspaces[keyspace.rawValue].nearest(to: bound, steppingBack: steppingBack) else {
                return entry
            }
            if let entry, entry.key.compare(change.key) * (steppingBack ? -1 : 1) < 0 { return entry }
            if let value = change.value { return (change.key, value) }
            successor.truncate()
            successor.append(change.key)
            if !steppingBack { successor.append(byte: 0) }
            bound = successor.bytes
        }
    }
}

/// The changes to one keyspace.
private struct SortedChanges {
    /// Short runs keep an insertion cheap however many changes there are.
    private static let runLimit: Int = 512

    private(set) var runs: [[Overlay.Change]] = []

    /// - Returns: The change that it replaced.
    mutating func record(_ change: Overlay.Change) -> Overlay.Change? {
        if runs.isEmpty { runs.append([]) }
        let (run, index) = place(of: change.key)
        if index < runs[run].count, runs[run][index].key.compare(change.key) == 0 {
            return exchange(&runs[run][index], with: change)
        }
        runs[run].insert(change, at: index)
        if runs[run].count > Self.runLimit {
            runs.insert(Array(runs[run].suffix(Self.runLimit / 2)), at: run + 1)
            runs[run].removeLast(Self.runLimit / 2)
        }
        return nil
    }

    func nearest(to key: Bytes, steppingBack: Bool) -> Overlay.Change? {
        guard !runs.isEmpty else { return nil }
        let (run, index) = place(of: key)
        guard steppingBack else { return index < runs[run].count ? runs[run][index] : nil }
        return index > 0 ? runs[run][index - 1] : run > 0 ? runs[run - 1].last : nil
    }

    /// Where the first change that is not before `key` is. Only in the last run can that be past the end.
    private func place(of key: Bytes) -> (run: Int, index: Int) {
        let run = (0..<runs.count - 1).partitionPoint { runs[$0][runs[$0].count - 1].key.compare(key) < 0 }
        return (run, runs[run].indices.partitionPoint { runs[run][$0].key.compare(key) < 0 })
    }
}
