import Foundation
import ObjectDBCore
import Testing

@testable import ObjectDBExchange

/// A session on a new database in memory.
func makeSession(_ entities: [Entity]) throws -> Session {
    let session = try Session(database: Database.open(.memory(name: UUID().uuidString), creating: true))
    try session.open(Model(version: SchemaVersion(1), entities: entities))
    return session
}

extension Session {
    /// Each item's value of a property.
    func values(_ name: String) throws -> [Value] {
        let column = try #require(table(named: "Item")?.column(storedAs: name))
        return withExtendedLifetime(self) { column.table.rows.map(column.value(at:)) }
    }
}

extension Table {
    /// What a query for all the objects prints.
    var csv: String {
        let writer = CSVWriter(rootClass)
        return ([writer.header] + rows.map { writer.row(fields(of: $0)) }).joined(separator: "\n") + "\n"
    }
}

/// Expects `body` to refuse its input, with `words` in the message.
func expectRefusal<Result>(_ words: String, at location: SourceLocation = #_sourceLocation, _ body: () throws -> Result)
{
    let error = #expect(throws: DatabaseError.self, sourceLocation: location, performing: body)
    #expect(error?.kind == .invalidValue, sourceLocation: location)
    #expect(error?.message.contains(words) == true, "\(error?.message ?? "")", sourceLocation: location)
}

extension Table {
    func fields(of row: RowKey) -> [JSON] { columns.map { $0.field(at: row) } }
}
