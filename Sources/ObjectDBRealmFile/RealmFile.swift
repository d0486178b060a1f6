import Glibc
import ObjectDBCore

/// A file that Realm wrote, in any format from that of RealmSwift 5 on.
package struct RealmFile: ForeignStore {
    package static let name: String = "a Realm file"
    private static let formats: [UInt8] = [10, 11, 20, 21, 22, 23, 24]
    private static let mnemonic: [UInt8] = Array("T-DB".utf8)
    private static let headerSize: Int = 24
    /// What a file that was written in one go ends with, after the reference that its header lacks.
    private static let footerMark: UInt64 = 0x3034_1252_37e5_26c8
    private static let classPrefix: String = "class_"

    package private(set) var model: Model?
    let file: PlainFile
    let format: UInt8
    /// The tables that hold the program's objects, in the order of the model's entities.
    private(set) var tables: [RealmTable] = []

    /// Whether a file is Realm's, and not encrypted.
    package static func isPlain(_ file: ForeignFile) throws(DatabaseError) -> Bool {
        try file.read(at: 16, count: mnemonic.count) == mnemonic
    }

    package static func open(_ file: ForeignFile, key: EncryptionKey?) throws(DatabaseError) -> (any ForeignStore)? {
        let isPlain = try isPlain(file)
        if !isPlain, try !PlainFile.mayBeEncrypted(file) { return nil }
        guard isPlain == (key == nil) else { throw .wrongKey(key, forFileAt: file.path, isEncrypted: !isPlain) }
        let plain = try PlainFile(file, key: key)
        if !isPlain, try plain.page(0)?.dropFirst(16).starts(with: mnemonic) != true {
            throw .wrongKey(key, forFileAt: file.path, isEncrypted: true)
        }
        try checkThatRealmHasClosed(file.path)
        return try RealmFile(plain)
    }

    private init(_ file: PlainFile) throws(DatabaseError) {
        self.file = file
        let reader = NodeReader(file)
        try reader.require(file.size % 8 == 0, "its length is wrong")
        // The header has two slots, for the last commit and for another.
        let header = try file.read(at: 0, count: Self.headerSize)
        let slot = Int(header[23] & 1)
        var top: Int64 = header.number(at: 8 * slot)
        format = header[20 + slot]
        guard top != 0 else { return }
        try Self.check(format: format, of: file)
        if slot == 0, top == -1 {
            let footer = try file.read(at: file.size - 16, count: 16)
            try reader.require(footer.number(at: 8) == Self.footerMark, "its last bytes are missing")
            top = footer.number(at: 0)
            guard top != 0 else { return }
        }
        let all = try Self.tables(ofGroupAt: top, in: reader)
        let metadata = all.first { $0.name == "metadata" }
        // A file that was made below Realm's object layer has neither the prefix nor any tables of Realm's own.
        let isBare = metadata == nil && !all.contains { $0.name.hasPrefix(Self.classPrefix) }
        tables = all.filter { isBare || $0.name.hasPrefix(Self.classPrefix) }
        let names = Dictionary(tables.map { ($0.key, String($0.name.trimmingPrefix(Self.classPrefix))) }) { $1 }
        let version = try metadata.flatMap { table throws(DatabaseError) in try Self.version(in: table, reader: reader)
        }
        guard version != nil || !tables.isEmpty else { return }
        model = Model(
            version: SchemaVersion(version ?? 0),
            entities: try tables.map { table throws(DatabaseError) in try table.entity(among: names, in: file) })
    }

    package func copyObjects(into session: Session, progress: ProgressHandler?) throws(DatabaseError) {
        try ObjectCopier(of: self, into: session).run(progress: progress)
    }

    private static func check(format: UInt8, of file: PlainFile) throws(DatabaseError) {
        guard !formats.contains(format) else { return }
        let advice =
            format < formats[0]
            ? "which is too old. Open it once with RealmSwift 10.48, which upgrades it" : "which ObjectDB does not know"
        throw DatabaseError(
            .unsupportedFormat, "Cannot read the Realm file '\(file.path)': it is in format \(format), \(advice).")
    }

    private static func tables(ofGroupAt reference: Int64, in reader: NodeReader) throws(DatabaseError) -> [RealmTable]
    {
        let group = try reader.references(at: reference)
        try reader.require(group.tagged(2).map { $0 <= reader.file.size } == true, "it is shorter than it says")
        let (names, references) = (try reader.names(at: group[0]), try reader.references(at: group[1]))
        try reader.require(names.count == references.count, "it has not as many tables as names")
        var tables: [RealmTable] = []
        // A table that has been removed leaves a gap.
        for (position, name) in names.enumerated() where references[position] != 0 && references.tagged(position) == nil
        {
            tables.append(try RealmTable(named: name, at: references[position], in: reader))
            try reader.require(
                Int(tables[tables.count - 1].key & 0xffff) == position, "the table '\(name)' has another's key")
        }
        return tables
    }

    /// The program's schema version, or nil if it never set one.
    private static func version(in metadata: RealmTable, reader: NodeReader) throws(DatabaseError) -> UInt64? {
        guard let column = metadata.columns.first(where: { $0.name == "version" && $0.type == .int }) else {
            return nil
        }
        var version: UInt64?
        try reader.forEachCluster(at: metadata.root) { cluster throws(DatabaseError) in
            let leaf = try reader.leaf(
                reader.node(at: cluster.leaf(ofSlot: column.slot)), of: .int, isNullable: column.isNullable)
            if leaf.count > 0, case .value(.int(let number)) = try leaf.cell(0), number != -1 {
                version = UInt64(bitPattern: number)
            }
        }
        return version
    }

    /// Realm reuses the space of old commits, so a file that it is writing to cannot be read.
    private static func checkThatRealmHasClosed(_ path: String) throws(DatabaseError) {
        let descriptor = Glibc.open(path + ".lock", O_RDONLY | O_CLOEXEC | O_NONBLOCK)
        guard descriptor >= 0 else { return }
        defer { close(descriptor) }
        // Everyone who has the file open shares a lock on this one. Another reader of ours holds it for only a moment.
        for _ in 0..<20 {
            if flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK { return }
            usleep(5000)
        }
        throw DatabaseError(
            .alreadyOpen, "Cannot read the Realm file '\(path)': Realm has it open. Close it there first.")
    }
}
