internal import CLMDB

extension Environment {
    /// The oldest version that anyone reads, in any process. Every page freed since then has to be kept.
    var oldestReader: (version: UInt64, process: Int32)? {
        typealias Reader = (version: UInt64, process: Int32)
        var oldest: Reader?
        // LMDB shows its readers only as lines of text: the process, the thread and the version.
        let note: @convention(c) (UnsafePointer<CChar>?, UnsafeMutableRawPointer?) -> Int32 = { line, context in
            let fields: [Substring] = line.map { String(cString: $0).split(whereSeparator: \.isWhitespace) } ?? []
            guard fields.count == 3, let process: Int32 = Int32(fields[0]), let version: UInt64 = UInt64(fields[2]),
                let oldest: UnsafeMutablePointer<Reader?> = context?.assumingMemoryBound(to: Reader?.self)
            else { return 0 }
            if version < oldest.pointee?.version ?? .max { oldest.pointee = (version, process) }
            return 0
        }
        withUnsafeMutablePointer(to: &oldest) { _ = mdb_reader_list(handle, note, $0) }
        return oldest
    }

    /// The pages in the file, free ones included.
    var pageCount: Int {
        var info: MDB_envinfo = MDB_envinfo()
        mdb_env_info(handle, &info)
        return Int(info.me_last_pgno) + 1
    }
}
