import Foundation
import SwiftData
import TestSupport
import Testing

@testable import ObjectDBCoreData

extension Trait where Self == ConditionTrait {
    static var needsSQLite: Self { .enabled(if: storeLibraries != nil, "It needs the trait CoreDataImport.") }
}

/// A store with Core Data's layout, whose tables and rows a test spells out in SQL.
struct MadeStore {
    let directory: TemporaryDirectory
    let url: URL

    /// - Parameter entities: In the order of their numbers. A subentity is written as `Dog:Animal`.
    /// - Parameter tables: The columns of each table, but for those that every entity's has.
    /// - Parameter model: What the store is to record of its model.
    init(
        entities: [String], tables: [String: String], rows: [String] = [], model: [Recorded]? = nil,
        version: String = "1.0.0"
    ) throws {
        directory = try TemporaryDirectory()
        url = directory.file("default.store")
        try Data().write(to: url)
        let names = entities.map { $0.split(separator: ":").map(String.init) }
        let metadata: [String: Any] = [
            "NSStoreType": "SQLite", "NSStoreModelVersionIdentifiers": [version],
            "NSStoreModelVersionHashes": Dictionary(uniqueKeysWithValues: names.map { ($0[0], Data([1])) }),
        ]
        let list = try PropertyListSerialization.data(fromPropertyList: metadata, format: .binary, options: 0)
        var statements = [
            "CREATE TABLE Z_PRIMARYKEY (Z_ENT INTEGER PRIMARY KEY, Z_NAME VARCHAR, Z_SUPER INTEGER, Z_MAX INTEGER)",
            "CREATE TABLE Z_METADATA (Z_VERSION INTEGER PRIMARY KEY, Z_UUID VARCHAR(255), Z_PLIST BLOB)",
            "CREATE TABLE ACHANGE (Z_PK INTEGER PRIMARY KEY, ZCHANGETYPE INTEGER)", "INSERT INTO ACHANGE VALUES (1, 0)",
            "INSERT INTO Z_PRIMARYKEY VALUES (16001, 'CHANGE', 0, 1)",
            "INSERT INTO Z_METADATA VALUES (1, '\(UUID())', \(list.sql))",
        ]
        for (place, name) in names.enumerated() {
            let parent = names.firstIndex { $0[0] == name.dropFirst().first }.map { $0 + 1 } ?? 0
            statements.append("INSERT INTO Z_PRIMARYKEY VALUES (\(place + 1), '\(name[0])', \(parent), 0)")
        }
        for (table, columns) in tables.sorted(by: <) {
            let own = table.hasPrefix("Z_") ? [] : ["Z_PK INTEGER PRIMARY KEY, Z_ENT INTEGER, Z_OPT INTEGER"]
            statements.append(
                "CREATE TABLE \(table) (\((own + [columns]).filter { $0 != "" }.joined(separator: ", ")))")
        }
        if let model {
            statements.append("CREATE TABLE Z_MODELCACHE (Z_CONTENT BLOB)")
            statements.append("INSERT INTO Z_MODELCACHE VALUES (\(try Recorded.archive(of: model).deflated.sql))")
        }
        try run(["BEGIN"] + statements + rows.map { "INSERT INTO " + $0 } + ["COMMIT"])
    }

    /// - Returns: The connection, which keeps the store open.
    @discardableResult
    func run(_ statements: [String]) throws -> any SQLDatabase {
        let database = try #require(storeLibraries).openDatabase(at: url.path, named: url.path)
        for statement in ["PRAGMA synchronous = OFF"] + statements { _ = try database.rows(of: statement) }
        return database
    }

    /// Commits each statement to the `-wal` file alone, as an app leaves it that did not close its store.
    func log(_ statements: [String]) throws {
        let files = [url, companion("-wal")]
        let contents = try withExtendedLifetime(try run(["PRAGMA journal_mode = WAL"] + statements)) {
            try files.map { try Data(contentsOf: $0) }
        }
        for (file, data) in zip(files, contents) { try data.write(to: file) }
    }

    func companion(_ suffix: String) -> URL { URL(filePath: url.path + suffix) }

    /// Puts data in a file of its own.
    /// - Returns: What its column has instead.
    func external(_ data: Data, terminated: Bool = true) throws -> String {
        let (folder, name) = (directory.url.appending(path: ".default_SUPPORT/_EXTERNAL_DATA"), UUID().uuidString)
        try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: true)
        try data.write(to: folder.appending(path: name))
        return Data([2] + name.utf8 + (terminated ? [0] : [])).sql
    }

    func open(_ types: any PersistentModel.Type..., plan: (any SchemaMigrationPlan.Type)? = nil) throws -> ModelContext
    {
        ModelContext(try ModelContainer(for: types, migrationPlan: plan, configurations: ModelConfiguration(url: url)))
    }

    /// Has the tool convert the store, and gives the new file.
    func imported(from source: URL? = nil) async throws -> URL {
        let new = directory.file(UUID().uuidString)
        let run = try await Command.run(product: "objectdb", ["import", new.path, (source ?? url).path])
        try #require(run.status == 0, "\(run.errors)")
        #expect(try await Command.run(product: "objectdb", ["check", new.path]).status == 0)
        return new
    }

    /// Expects `body` to throw an error with all these words, and to change no file.
    @discardableResult
    func expectRefusal(_ words: String..., sourceLocation: SourceLocation = #_sourceLocation, of body: () throws -> Any)
        throws -> SwiftDataError?
    {
        let contents = { try directory.contents().map { [$0: try? Data(contentsOf: directory.file($0))] } }
        let before = try contents()
        let error = #expect(throws: SwiftDataError.self, sourceLocation: sourceLocation) { _ = try body() }
        for word in words {
            #expect(error?.description.contains(word) == true, "\(error as Any)", sourceLocation: sourceLocation)
        }
        #expect(try contents() == before, sourceLocation: sourceLocation)
        return error
    }
}

extension ModelContext {
    /// In the order of their rows.
    func all<Model: PersistentModel>(_ type: Model.Type) throws -> [Model] { try fetch(FetchDescriptor<Model>()) }
}

extension Data {
    var sql: String { "X'" + map { ($0 < 16 ? "0" : "") + String($0, radix: 16) }.joined() + "'" }

    /// DEFLATE allows blocks that are not compressed.
    var deflated: Data {
        stride(from: 0, to: count, by: 1 << 15).reduce(Data()) { packed, start in
            let block = dropFirst(start).prefix(1 << 15)
            let length = [UInt8(block.count & 0xff), UInt8(block.count >> 8)]
            let header: [UInt8] = [start + block.count == count ? 1 : 0] + length + length.map { ~$0 }
            return packed + Data(header) + block
        }
    }
}

func archive(_ root: Any?) throws -> Data {
    let archiver = NSKeyedArchiver(requiringSecureCoding: false)
    archiver.encode(root, forKey: NSKeyedArchiveRootObjectKey)
    return archiver.encodedData
}
