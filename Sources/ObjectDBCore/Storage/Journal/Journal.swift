/// The changes of the latest commits, kept in the file so that readers in every process can follow them.
///
/// Entries lie in rings, where a commit overwrites an older one, so the journal is bounded and needs no trimming.
/// Every commit has an entry in the first ring. If its changes do not fit there, that names the ring that has them.
struct Journal {
    /// Longer entries are rarer, and fewer of them are kept.
    private static let rings: [(length: UInt64, entrySize: Int)] = [
        (1024, 512), (128, 8 << 10), (16, 64 << 10), (4, 1 << 20),
    ]
    /// In place of a ring, for changes that were not kept.
    private static let nowhere: UInt8 = .max

    let store: Store

    /// Adds the entry of a write that is about to be committed.
    /// - Parameter changes: Nil if they are not known.
    static func append(_ changes: ChangeSet?, to writer: Transaction, encoding: FileEncoding) throws(DatabaseError) {
        let version = writer.version
        var body = ByteBuffer()
        changes?.encode(into: &body)
        let size = body.count
        let home = changes == nil ? nil : Self.rings.firstIndex { size <= $0.entrySize }
        for ring in Set([0, home ?? 0]) {
            var entry = ByteBuffer()
            entry.append(varying: version)
            entry.append(byte: home.map(UInt8.init) ?? Self.nowhere)
            if ring == home { entry.append(body.bytes) }
            try encoding.put(entry.bytes, at: key(of: version, inRing: ring), in: .journal, of: writer)
            _ = consume entry
        }
        _ = consume body
    }

    /// What the commits after `old` changed, up to and including `new`. Nil if the journal does not have them all.
    func changes(after old: UInt64, through new: UInt64) -> ChangeSet? {
        guard old <= new, new - old <= Self.rings[0].length else { return nil }
        var changes = ChangeSet()
        for version in old + 1..<new + 1 {
            // The data does not depend on the journal, so a damaged entry is only a missing one.
            guard let entry = try? entry(of: version, inRing: 0) else { return nil }
            changes.append(entry)
        }
        return changes
    }

    private func entry(of version: UInt64, inRing ring: Int) throws(DatabaseError) -> ChangeSet? {
        try Self.key(of: version, inRing: ring).withBytes { key throws(DatabaseError) in
            guard let stored = try store.current.get(key, in: .journal) else { return nil }
            return try store.encoding.withOpened((key, stored), in: .journal) { bytes throws(DatabaseError) in
                var reader = ByteReader(bytes)
                guard try reader.readVarying() == version else { return nil as ChangeSet? }
                let home = Int(try reader.read(raw: UInt8.self))
                if home == ring { return try ChangeSet(decoding: &reader) }
                return ring == 0 && home < Self.rings.count ? try entry(of: version, inRing: home) : nil
            }.flatMap(\.self)
        }
    }

    private static func key(of version: UInt64, inRing ring: Int) -> StorageKey {
        StorageKey(0, UInt64(ring) << 32 | version % rings[ring].length)
    }
}
