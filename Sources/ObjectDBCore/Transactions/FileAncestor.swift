import Foundation

/// A file that this one was copied from.
///
/// A copy has a UUID of its own, so that the two do not take each other's object identifiers. But a copy that is put
/// in the original's place is a restored backup, and the identifiers of the objects that it took along must still work.
package struct FileAncestor: Codable, Sendable {
    let uuid: UUID
    /// Where the copy must be to stand for the original. Nil once it has been there, so that it can be moved again.
    var path: String?
    /// By table id, the key that the original would have issued next. From there on, the two files' rows differ.
    let nextKeys: [Int: RowKey]

    func includes(_ row: RowID) -> Bool { row.key < nextKeys[Int(row.table)] ?? 0 }

    func isReplaced(byFileAt place: String) -> Bool { path == nil || path == place }
}

extension FileHeader {
    /// The header for a copy of the version that `footing` gives of the file at `path`.
    static func forCopy(of footing: Footing, encoding: FileEncoding, at path: String) throws(DatabaseError)
        -> FileHeader
    {
        let original = try read(from: footing.reader, encoding: encoding)
        var nextKeys: [Int: RowKey] = [:]
        try footing.forEachValue(in: .meta, encoding: encoding) { key, counters in
            guard key.count == StorageKey.idSize, counters.count >= MemoryLayout<RowKey>.size else { return }
            nextKeys[Int(StorageKey.id(of: key))] = counters.loadUnaligned(as: RowKey.self)
        }
        let earlier = (original.ancestors ?? []).map {
            FileAncestor(uuid: $0.uuid, path: $0.path ?? path, nextKeys: $0.nextKeys)
        }
        var copy = original
        copy.uuid = UUID()
        copy.ancestors = earlier + [FileAncestor(uuid: original.uuid, path: path, nextKeys: nextKeys)]
        return copy
    }

    /// The ancestors that a file at `path` stands for, the oldest first.
    func ancestors(replacedAt path: String) -> [FileAncestor] {
        (ancestors ?? []).filter { $0.isReplaced(byFileAt: path) }.map {
            FileAncestor(uuid: $0.uuid, path: nil, nextKeys: $0.nextKeys)
        }
    }

    /// Records that the file has taken an ancestor's place, if it just has.
    static func recordRestoration(in environment: Environment, at path: String, key: EncryptionKey?)
        throws(DatabaseError)
    {
        var (header, encoding) = try read(from: environment.beginRead(), key: key)
        guard header.ancestors?.contains(where: { $0.path == path }) == true else { return }
        header.ancestors = header.ancestors(replacedAt: path)
        try header.write(to: environment, encoding: encoding)
    }
}

extension Database {
    /// The UUID in a row's identifier: that of the file where the row was made, if this one has replaced it.
    package func uuid(for row: RowID) -> UUID { ancestors.first { $0.includes(row) }?.uuid ?? uuid }

    /// Whether an identifier with this UUID and row means that row of this file.
    package func recognizes(_ row: RowID, from file: UUID) -> Bool {
        file == uuid || ancestors.contains { $0.uuid == file && $0.includes(row) }
    }
}
