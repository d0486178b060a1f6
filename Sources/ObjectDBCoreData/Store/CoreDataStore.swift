import Glibc
import ObjectDBCore

/// The SQLite store of SwiftData or Core Data, as far as it can be read without a model.
package struct CoreDataStore {
    /// A row of `Z_PRIMARYKEY`.
    struct EntityRecord {
        let number: Int64
        /// It may be the name that the entity had before a migration.
        let name: String
        /// Zero for a root.
        let superentity: Int64
    }

    /// The entities of persistent history and of CloudKit are numbered from here.
    private static let firstReservedNumber: Int64 = 16001
    /// Everyone who is reading or writing a SQLite file has a lock among these bytes.
    private static let lockedBytes: ClosedRange<off_t> = 0x4000_0000...0x4000_01ff

    /// The schema version that SwiftData recorded, which is 1.0.0 if the app declared none.
    package private(set) var version: SchemaVersion?
    /// The model that wrote the store. Only the oldest stores lack it.
    package private(set) var recordedModel: StoreModel?
    let database: any SQLDatabase
    let lacksLog: Bool
    private(set) var entityRecords: [EntityRecord] = []
    /// The current names of the entities.
    private(set) var entityNames: Set<String> = []
    /// By their names in upper case. A view or a virtual table is false, and is never read.
    private(set) var tables: [String: Bool] = [:]
    private let file: ForeignFile

    package var path: String { file.path }

    /// Nil if the file is not such a store, or not SQLite at all.
    package init?(_ file: ForeignFile) throws(DatabaseError) {
        guard try file.isSQLite else { return nil }
        guard let libraries = storeLibraries else { throw .needsCoreDataImport(file.path) }
        let copy = try StoreCopy(of: file, libraries: libraries)
        (self.file, database, lacksLog) = (file, copy.database, copy.lacksLog)
        guard try database.rows(of: "PRAGMA encoding").first?.first?.string == "UTF-8" else { return nil }
        let listing = "SELECT name, type = 'table' AND rootpage > 0 FROM sqlite_master WHERE type IN ('table', 'view')"
        for row in try database.rows(of: listing) { tables[row[0].string?.uppercased() ?? ""] = row[1].integer == 1 }
        guard tables["Z_PRIMARYKEY"] == true, tables["Z_METADATA"] == true else { return nil }
        // This refuses computed columns, which could make any amount of work.
        for table in ["Z_PRIMARYKEY", "Z_METADATA"] { _ = try columns(of: table) }
        try readEntityRecords()
        try readMetadata()
        guard try columns(of: "Z_MODELCACHE") != nil,
            let cache = try database.rows(of: "SELECT Z_CONTENT FROM Z_MODELCACHE LIMIT 1").first
        else { return }
        guard let archive = cache[0].blob.flatMap({ libraries.inflate($0, limit: ModelCache.sizeLimit) }),
            let root = ArchivedObject(archive: archive)
        else { throw damage("its model cannot be unpacked, or is larger than \(ModelCache.sizeLimit >> 20) MiB") }
        recordedModel = try ModelCache.read(root, of: self)
        // What Core Data has in its place is free text, however it looks.
        if ModelCache.namesClasses(root) { version = nil }
    }

    /// The declared types of a table's columns by their names, all in upper case. Nil if there is no such table.
    func columns(of table: String) throws(DatabaseError) -> [String: String]? {
        guard tables[table] == true else { return nil }
        var columns: [String: String] = [:]
        for row in try database.rows(of: "PRAGMA table_xinfo(\(table.quoted))") {
            let name = row[1].string?.uppercased() ?? ""
            guard row[6].integer == 0 else { throw unknown("the column \(table).\(name) is computed") }
            columns[name] = row[2].string?.uppercased() ?? ""
        }
        return columns
    }

    func checkThatItIsUnused() throws(DatabaseError) {
        guard try file.isLocked(in: Self.lockedBytes) else { return }
        throw DatabaseError(
            .alreadyOpen, "Cannot convert the store '\(path)': SQLite has it open. Close it there first.")
    }

    private mutating func readEntityRecords() throws(DatabaseError) {
        let rows = try database.rows(
            of: "SELECT Z_ENT, Z_NAME, Z_SUPER FROM Z_PRIMARYKEY WHERE Z_ENT < \(Self.firstReservedNumber) "
                + "ORDER BY Z_ENT LIMIT \(StoreModel.entityLimit + 1)")
        guard rows.count <= StoreModel.entityLimit else {
            throw unknown("it has over \(StoreModel.entityLimit) entities")
        }
        for row in rows {
            guard let number = row[0].integer, number > entityRecords.last?.number ?? 0, let name = row[1].string,
                let superentity = row[2].integer
            else { throw damage("its list of entities is wrong") }
            entityRecords.append(EntityRecord(number: number, name: name, superentity: superentity))
        }
        entityNames = Set(entityRecords.map(\.name))
    }

    private mutating func readMetadata() throws(DatabaseError) {
        let bytes = try database.rows(of: "SELECT Z_PLIST FROM Z_METADATA LIMIT 1").first?.first?.blob ?? []
        // Only SwiftData's stores have a version, and their lists are binary.
        guard !bytes.starts(with: "<?xml".utf8) else { return }
        guard let metadata = ArchivedObject(propertyList: bytes) else { throw damage("its metadata cannot be read") }
        if let names = metadata["NSStoreModelVersionHashes"]?.keys, names.count == entityRecords.count {
            entityNames = Set(names)
        }
        guard let identifiers = metadata["NSStoreModelVersionIdentifiers"]?.elements, identifiers.count == 1,
            let parts = identifiers[0].string?.split(separator: ".", maxSplits: 2), parts.count == 3,
            let major = UInt64(parts[0]), let minor = UInt64(parts[1]), let patch = UInt64(parts[2])
        else { return }
        version = SchemaVersion(major, minor, patch)
    }
}
