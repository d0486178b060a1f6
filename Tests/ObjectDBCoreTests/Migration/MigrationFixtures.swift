import Foundation
import ObjectDBCore
import Testing

/// A database in memory that can be opened with one model after another.
struct MigratingFile {
    let database: Database

    init() throws {
        database = try Database.open(.memory(name: UUID().uuidString), creating: true)
    }

    @discardableResult
    func open(_ model: Model, plan: MigrationPlan = MigrationPlan(), _ code: ((Migrator) throws -> Void)? = nil) throws
        -> Session
    {
        let session = try Session(database: database)
        try session.open(model, plan: plan, migrate: code)
        return session
    }

    /// Opens the file and adds rows, given table by table.
    @discardableResult
    func fill(_ model: Model, _ rows: KeyValuePairs<String, [[Value]]>) throws -> Session {
        let session = try open(model)
        try session.write {
            for (name, rows) in rows {
                for row in rows { _ = try session.table(named: name)?.insert(row) }
            }
        }
        return session
    }

    /// The message with which opening fails, or nothing if it does not.
    func failure(
        opening model: Model, plan: MigrationPlan = MigrationPlan(), _ code: ((Migrator) throws -> Void)? = nil
    )
        -> String
    {
        #expect(throws: DatabaseError.self) { try open(model, plan: plan, code) }?.message ?? ""
    }
}

extension Model {
    /// A model of one class, `Item`.
    static func items(_ version: UInt64, _ types: KeyValuePairs<String, ColumnType>, indexes: [Entity.Index] = [])
        -> Model
    {
        Model(version: SchemaVersion(version), entities: [Entity("Item", types, indexes: indexes)])
    }
}

extension Entity {
    init(_ name: String, _ types: KeyValuePairs<String, ColumnType>, isEmbedded: Bool = false, indexes: [Index] = []) {
        self.init(
            name: name, isEmbedded: isEmbedded, properties: types.map { Property(name: $0, type: $1) }, indexes: indexes
        )
    }
}

extension Session {
    func column(_ name: String, of table: String = "Item") throws -> Column {
        try #require(self.table(named: table)?.column(storedAs: name))
    }

    /// Each row's value, or the elements of its collection, one row after another.
    func values(_ name: String, of table: String = "Item") throws -> [Value] {
        let column = try column(name, of: table)
        return withExtendedLifetime(self) { column.table.rows.flatMap(column.values(at:)) }
    }
}

extension Migrator {
    /// Sets `target` on each object to a function of its old `source`.
    func set(_ target: String, from source: String, of className: String = "Item", _ change: (Value) -> Value) throws {
        var failure: (any Error)?
        try enumerate(className) { old, new, row in
            guard let old, let new else { return }
            do {
                let value = change(try column(toRead: source, of: old.rootClass).value(at: row))
                try column(toSet: target, of: new, at: row)?.set(value, at: row)
                    ?? hold(.value(value), as: target, of: new, at: row)
            } catch {
                failure = error
            }
        }
        if let failure { throw failure }
    }
}
