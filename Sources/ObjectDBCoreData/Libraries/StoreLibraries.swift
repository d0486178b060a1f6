import ObjectDBCore

/// What reading a store needs from the system's libraries, which only the trait `CoreDataImport` links.
protocol StoreLibraries: Sendable {
    /// Opens a SQLite file that no one else uses.
    /// - Parameter name: What errors call it.
    func openDatabase(at path: String, named name: String) throws(DatabaseError) -> any SQLDatabase

    /// Unpacks raw DEFLATE. Nil if that is damaged, or makes more than `limit` bytes.
    func inflate(_ packed: [UInt8], limit: Int) -> [UInt8]?
}

protocol SQLDatabase {
    /// Runs one statement, and hands over its rows one at a time.
    func forEachRow(of sql: String, _ body: ([SQLValue]) throws(DatabaseError) -> Void) throws(DatabaseError)
}

/// A value as SQLite has it, whatever its column declares.
enum SQLValue: Equatable {
    case null
    case integer(Int64)
    case real(Double)
    case text([UInt8])
    case blob([UInt8])

    var integer: Int64? { if case .integer(let integer) = self { integer } else { nil } }

    /// Nil unless it is valid text.
    var string: String? { if case .text(let bytes) = self { String(validating: bytes, as: UTF8.self) } else { nil } }

    var blob: [UInt8]? { if case .blob(let bytes) = self { bytes } else { nil } }
}

extension SQLDatabase {
    /// All the rows of a statement that has few.
    func rows(of sql: String) throws(DatabaseError) -> [[SQLValue]] {
        var rows: [[SQLValue]] = []
        try forEachRow(of: sql) { rows.append($0) }
        return rows
    }

    /// Whether `SELECT … FROM source` would give any row.
    func hasRows(in source: String) throws(DatabaseError) -> Bool {
        try !rows(of: "SELECT 1 FROM \(source) LIMIT 1").isEmpty
    }
}

extension String {
    /// This name of a table or a column, as SQL takes it whatever is in it.
    var quoted: String {
        let quote = UInt8(ascii: "`")
        return String(
            decoding: [quote] + utf8.flatMap { $0 == quote ? [quote, quote] : [$0] } + [quote], as: UTF8.self)
    }
}

#if CoreDataImport
    let storeLibraries: (any StoreLibraries)? = SystemLibraries()
#else
    let storeLibraries: (any StoreLibraries)? = nil
#endif
