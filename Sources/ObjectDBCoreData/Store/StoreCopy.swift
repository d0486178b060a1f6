import ObjectDBCore

/// Opens a private copy of a SQLite file and its log, since opening the file itself would write beside it.
struct StoreCopy {
    private static let logSuffix: String = "-wal"
    private static let journalSuffix: String = "-journal"
    static let companionSuffixes: [String] = [logSuffix, journalSuffix, "-shm"]

    let database: any SQLDatabase
    /// Whether the file is of the kind that keeps its latest commits in a log, and has none beside it.
    let lacksLog: Bool

    /// It throws unless all of the file and its log is sound.
    init(of file: ForeignFile, libraries: any StoreLibraries) throws(DatabaseError) {
        let paths = ["", Self.logSuffix, Self.journalSuffix].map { file.path + $0 }
        let states = { () throws(DatabaseError) in
            try paths.map { path throws(DatabaseError) in try ForeignFile(at: path)?.state }
        }
        let before = try states()
        let (log, journal) = (try ForeignFile(at: paths[1]), try ForeignFile(at: paths[2]))
        let header = try file.read(at: 0, count: 100)
        guard header.count == 100 else { throw .damagedStore(at: file.path, "it has no header") }
        lacksLog = header[18] == 2 && log == nil
        database = try withScratchDirectory { directory throws(DatabaseError) in
            let path = directory + "/store"
            try file.copy(to: path)
            try log?.copy(to: path + Self.logSuffix)
            try journal?.copy(to: path + Self.journalSuffix)
            let pages = Result { () throws(DatabaseError) in
                try PageCensus(of: file, header: header, log: log, hasJournal: journal?.size ?? 0 > 0)
            }
            guard try states() == before, try before[0] == file.state else {
                throw DatabaseError(
                    .alreadyOpen, "Cannot read the store '\(file.path)': it is being written to. Close it there first.")
            }
            let committedFrames = try pages.get().committedFrames
            let database = try libraries.openDatabase(at: path, named: file.path)
            try Self.prepare(database, named: file.path, committedFrames: committedFrames)
            return database
        }
        let verdict = try database.rows(of: "PRAGMA integrity_check(1)").first?.first?.string ?? ""
        guard verdict == "ok" else {
            throw .damagedStore(at: file.path, String(verdict.split(separator: "\n").last ?? ""))
        }
    }

    /// Moves the log into the copy, which then needs no name.
    private static func prepare(_ database: any SQLDatabase, named path: String, committedFrames: Int)
        throws(DatabaseError)
    {
        let settings = [
            "locking_mode = EXCLUSIVE", "trusted_schema = OFF", "cell_size_check = ON", "ignore_check_constraints = ON",
            "synchronous = OFF",
        ]
        for setting in settings { _ = try database.rows(of: "PRAGMA \(setting)") }
        // SQLite stops without a word at the first frame whose checksum is wrong.
        let frames = try database.rows(of: "PRAGMA wal_checkpoint").first?[1].integer ?? 0
        guard max(frames, 0) >= committedFrames else {
            throw .damagedStore(at: path, "the latest commits in its -wal file cannot be read")
        }
        for setting in ["journal_mode = OFF", "query_only = ON"] { _ = try database.rows(of: "PRAGMA \(setting)") }
    }
}

/// Makes sure that a file and its log are as long as they say, since SQLite reads zeros for what has been cut off.
private struct PageCensus {
    private static let logHeaderSize: Int = 32
    private static let frameHeaderSize: Int = 24

    /// How many of the log's frames lead up to its last commit.
    private(set) var committedFrames: Int = 0

    init(of file: ForeignFile, header: [UInt8], log: ForeignFile?, hasJournal: Bool) throws(DatabaseError) {
        let pageSize = header.bigNumber(in: 16..<18) == 1 ? 1 << 16 : header.bigNumber(in: 16..<18)
        guard pageSize >= 512, try file.size % pageSize == 0 else {
            throw .damagedStore(at: file.path, "it is not a whole number of pages")
        }
        let present = try file.size / pageSize
        // The count in the header holds only while these two numbers agree.
        var needed = header[24..<28] == header[92..<96] && !hasJournal ? header.bigNumber(in: 28..<32) : 0
        var logged: Set<Int> = []
        if let log, case let size = try log.size, size > 0 {
            let start = try log.read(at: 0, count: Self.logHeaderSize)
            guard start.count == Self.logHeaderSize, start.bigNumber(in: 0..<4) | 1 == 0x377f_0683,
                start.bigNumber(in: 8..<12) == pageSize
            else { throw .damagedStore(at: file.path, "its -wal file has a wrong header") }
            let (frameSize, salt) = (Self.frameHeaderSize + pageSize, start[16..<24])
            var (finalCount, hasStaleFrames) = (needed, false)
            for (number, offset) in stride(from: Self.logHeaderSize, to: size, by: frameSize).enumerated() {
                let frame = try log.read(at: offset, count: Self.frameHeaderSize)
                // Frames with another salt are left over from before the last checkpoint.
                guard salt.starts(with: frame.dropFirst(8).prefix(8)) else {
                    hasStaleFrames = true
                    continue
                }
                guard offset + frameSize <= size else {
                    if hasStaleFrames { break }
                    throw .damagedStore(
                        at: file.path,
                        "its -wal file ends within a page. If the app was killed while saving, and the copy is whole, "
                            + "have sqlite3 run PRAGMA wal_checkpoint on it")
                }
                if frame.bigNumber(in: 0..<4) > present { logged.insert(frame.bigNumber(in: 0..<4)) }
                if case let count = frame.bigNumber(in: 4..<8), count > 0 {
                    (committedFrames, finalCount) = (number + 1, count)
                }
            }
            needed = min(needed, finalCount)
        }
        // A checkpoint that was interrupted leaves the last pages in the log alone.
        guard present + logged.count(where: { $0 <= needed }) >= needed else {
            throw .damagedStore(at: file.path, "it is shorter than it says")
        }
    }
}

extension [UInt8] {
    fileprivate func bigNumber(in range: Range<Int>) -> Int { Int(self[range].withUnsafeBytes(\.bigEndianNumber)) }
}
