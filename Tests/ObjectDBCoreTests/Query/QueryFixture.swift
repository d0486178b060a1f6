import ObjectDBCore
import TestSupport

/// A session on a new file, with a write open.
final class QueryFixture {
    let session: Session
    private let directory: TemporaryDirectory

    init(_ entities: [Entity]) throws {
        directory = try TemporaryDirectory()
        session = try Session(database: Database.open(.file(path: directory.file().path), creating: true))
        try session.open(Model(version: SchemaVersion(1), entities: entities)) { _ in }
        try session.beginWrite()
    }

    func table(_ name: String) -> Table { session.table(named: name)! }

    func column(_ table: String, _ name: String) -> Column { self.table(table).column(storedAs: name)! }

    func all(_ name: String) -> Selection { Selection(.table(table(name))) }

    /// Columns that are left out are nil.
    @discardableResult
    func insert(_ name: String, _ values: [String: Value]) throws -> Value {
        let table = table(name)
        return .link(RowID(table: table.id, key: try table.insert(table.columns.map { values[$0.name] ?? .null })))
    }

    func collection(_ name: String, of owner: Value) -> StoredCollection {
        session.table(owner.target!.table)!.column(storedAs: name)!.collection(at: owner.target!.key)
    }
}

extension Entity.Property {
    static func optional(
        _ name: String, _ type: ValueType, _ shape: ColumnType.Shape = .single, to target: String? = nil
    ) -> Entity.Property {
        let isOptional = type != .link || shape == .single || shape == .map
        return Entity.Property(name: name, type: ColumnType(type, isOptional: isOptional, shape: shape, target: target))
    }
}

extension Selection {
    func matching(_ format: String, _ arguments: Operand...) throws -> Selection {
        try filtered(by: Condition(format: format, arguments: arguments))
    }

    /// A path that starts with `-` is descending.
    func ordered(_ paths: String...) throws -> Selection {
        try sorted(
            by: paths.map {
                SortKey(try PropertyPath(parsing: String($0.trimmingPrefix("-"))), ascending: $0.first != "-")
            })
    }

    var elements: [Value] { Array(evaluate()) }
}
