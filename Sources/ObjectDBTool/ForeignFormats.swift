import ObjectDBCore
import ObjectDBCoreData
import ObjectDBRealmFile

/// The files of Realm, and the stores of SwiftData and Core Data.
enum ForeignFormats {
    static func open(_ file: ForeignFile, key: EncryptionKey?) throws(DatabaseError) -> (any ForeignStore)? {
        guard try file.isSQLite else { return try RealmFile.open(file, key: key) }
        guard key == nil else { throw .wrongKey(key, forFileAt: file.path, isEncrypted: false) }
        guard let store = try StoreTranslation.open(file) else {
            throw DatabaseError(
                .notADatabase,
                "'\(file.path)' is a SQLite database, but no store of SwiftData or Core Data. Save each table as CSV "
                    + "or JSON (`sqlite3 -json`), and load that with `objectdb import FILE DATA --class CLASS`.")
        }
        return store
    }

    /// As with an export, the key may be meant for the new file alone.
    static func openForImport(_ file: ForeignFile, key: EncryptionKey?) throws(DatabaseError) -> (any ForeignStore)? {
        let (isSQLite, isPlainRealm) = (try file.isSQLite, try RealmFile.isPlain(file))
        return try open(file, key: isSQLite || isPlainRealm ? nil : key)
    }
}
