#if CoreDataImport
    internal import CCoreDataImport
    import ObjectDBCore

    struct SystemLibraries: StoreLibraries {
        func openDatabase(at path: String, named name: String) throws(DatabaseError) -> any SQLDatabase {
            try SQLite(path: path, name: name)
        }

        func inflate(_ packed: [UInt8], limit: Int) -> [UInt8]? {
            var stream = z_stream()
            // zlib remembers the address of its stream.
            return withUnsafeMutablePointer(to: &stream) { stream in
                guard let length = UInt32(exactly: packed.count),
                    inflateInit2_(stream, -MAX_WBITS, ZLIB_VERSION, Int32(MemoryLayout<z_stream>.size)) == Z_OK
                else { return nil }
                defer { inflateEnd(stream) }
                return packed.withUnsafeBufferPointer { input in
                    (stream.pointee.next_in, stream.pointee.avail_in) = (.init(mutating: input.baseAddress), length)
                    var unpacked: [UInt8] = []
                    var status = Z_OK
                    while status == Z_OK, unpacked.count <= limit {
                        unpacked += [UInt8](unsafeUninitializedCapacity: 1 << 16) { piece, count in
                            (stream.pointee.next_out, stream.pointee.avail_out) = (piece.baseAddress, 1 << 16)
                            status = CCoreDataImport.inflate(stream, Z_NO_FLUSH)
                            count = 1 << 16 - Int(stream.pointee.avail_out)
                        }
                    }
                    return status == Z_STREAM_END && unpacked.count <= limit ? unpacked : nil
                }
            }
        }
    }

    private final class SQLite: SQLDatabase {
        private let name: String
        private var handle: OpaquePointer?

        init(path: String, name: String) throws(DatabaseError) {
            self.name = name
            try check(sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nil))
        }

        deinit {
            sqlite3_close(handle)
        }

        func forEachRow(of sql: String, _ body: ([SQLValue]) throws(DatabaseError) -> Void) throws(DatabaseError) {
            var statement: OpaquePointer?
            try check(sqlite3_prepare_v2(handle, sql, -1, &statement, nil))
            defer { sqlite3_finalize(statement) }
            var status = sqlite3_step(statement)
            while status == SQLITE_ROW {
                try body((0..<sqlite3_column_count(statement)).map { Self.value(in: $0, of: statement) })
                status = sqlite3_step(statement)
            }
            try check(status)
        }

        private static func value(in column: Int32, of statement: OpaquePointer?) -> SQLValue {
            let type = sqlite3_column_type(statement, column)
            if type == SQLITE_NULL { return .null }
            if type == SQLITE_INTEGER { return .integer(sqlite3_column_int64(statement, column)) }
            if type == SQLITE_FLOAT { return .real(sqlite3_column_double(statement, column)) }
            let start = sqlite3_column_blob(statement, column)
            let bytes = Array(UnsafeRawBufferPointer(start: start, count: Int(sqlite3_column_bytes(statement, column))))
            return type == SQLITE_TEXT ? .text(bytes) : .blob(bytes)
        }

        private func check(_ status: Int32) throws(DatabaseError) {
            guard status != SQLITE_OK, status != SQLITE_DONE else { return }
            let cause = String(cString: sqlite3_errmsg(handle))
            guard [SQLITE_FULL, SQLITE_IOERR, SQLITE_CANTOPEN, SQLITE_NOMEM].contains(status) else {
                throw .damagedStore(at: name, cause)
            }
            throw DatabaseError(
                status == SQLITE_FULL ? .outOfSpace : .fileAccess,
                "Cannot read the temporary copy of the store '\(name)': \(cause).")
        }
    }
#endif
