import CSQLite
import Foundation

/// SQLite's C API at its best for durable commits: WAL, full syncing, a memory map and a 256 MB cache.
final class SQLite {
    let url: URL
    private var handle: OpaquePointer?

    init(_ url: URL) {
        self.url = url
        guard
            sqlite3_open_v2(url.path, &handle, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nil)
                == SQLITE_OK
        else { fail("SQLite cannot open \(url.path)") }
        execute("pragma journal_mode = wal; pragma synchronous = full")
        execute("pragma mmap_size = 8000000000; pragma cache_size = -262144")
        // Debian builds SQLite to overwrite what it deletes, which ObjectDB does not do.
        execute("pragma secure_delete = off; pragma temp_store = memory")
    }

    deinit {
        sqlite3_close_v2(handle)
    }

    /// The number of rows that the last statement changed.
    var changes: Int { Int(sqlite3_changes(handle)) }

    func execute(_ sql: String) {
        if sqlite3_exec(handle, sql, nil, nil, nil) != SQLITE_OK { fail(String(cString: sqlite3_errmsg(handle))) }
    }

    func transaction<Result>(_ body: () -> Result) -> Result {
        execute("begin immediate")
        defer { execute("commit") }
        return body()
    }

    /// Runs several reads on one version, as a Realm does. Otherwise each statement would take and release a lock.
    func reading<Result>(_ body: () -> Result) -> Result {
        execute("begin")
        defer { execute("commit") }
        return body()
    }

    func prepare(_ sql: String) -> Statement {
        var statement: OpaquePointer?
        guard sqlite3_prepare_v2(handle, sql, -1, &statement, nil) == SQLITE_OK, let statement else {
            fail(String(cString: sqlite3_errmsg(handle)))
        }
        return Statement(statement)
    }

    /// The first column of the first row.
    func integer(_ sql: String) -> Int { prepare(sql).integer() }

    final class Statement {
        private let handle: OpaquePointer

        fileprivate init(_ handle: OpaquePointer) {
            self.handle = handle
        }

        deinit {
            sqlite3_finalize(handle)
        }

        /// Parameters count from one.
        func bind(_ index: Int32, _ value: Int) { sqlite3_bind_int64(handle, index, Int64(value)) }

        func bind(_ index: Int32, _ value: Double) { sqlite3_bind_double(handle, index, value) }

        func bind(_ index: Int32, _ value: String) {
            let copying = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
            sqlite3_bind_text(handle, index, value, Int32(value.utf8.count), copying)
        }

        /// Moves to the next row. After the last it resets the statement, and returns false.
        func step() -> Bool {
            let code = sqlite3_step(handle)
            guard code == SQLITE_ROW || code == SQLITE_DONE else { fail(String(cString: sqlite3_errstr(code))) }
            if code == SQLITE_DONE { sqlite3_reset(handle) }
            return code == SQLITE_ROW
        }

        func run() {
            while step() {}
        }

        func run(_ first: Int) {
            bind(1, first)
            run()
        }

        func run(_ first: Int, _ second: Int) {
            bind(2, second)
            run(first)
        }

        func run(_ first: Int, _ second: String) {
            bind(2, second)
            run(first)
        }

        func integer(_ parameter: Int) -> Int {
            bind(1, parameter)
            return integer()
        }

        /// Runs the statement, and returns the first column of its first row.
        func integer() -> Int {
            defer { sqlite3_reset(handle) }
            return step() ? self[0] : 0
        }

        /// Columns count from zero.
        subscript(column: Int32) -> Int { Int(sqlite3_column_int64(handle, column)) }

        func byteCount(_ column: Int32) -> Int {
            _ = sqlite3_column_text(handle, column)
            return Int(sqlite3_column_bytes(handle, column))
        }
    }
}
