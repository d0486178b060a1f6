import Foundation
import ObjectDBCore

@testable import ObjectDBExchange

/// A database in memory with a class that has one property of each kind that importing treats differently.
struct Shop {
    static let csv = "id,fullName,price,sold,parent\n1,\"Tea, green\",1234.5,2024-03-25,2\n2,Café,2,,\n"
    static let json = """
        [{"id": 1, "fullName": "a\\u00e9\\ud83d\\ude00", "price": 1e2, "parent": 2, "tags": ["x", "y"]},
         {"id": 2, "fullName": "b", "price": -1, "box": {"size": 3}, "extra": {"k": [1, 2.5, true, null]}}]
        """

    let session: Session
    let items: Table

    init(_ text: String = "") throws {
        let types: KeyValuePairs<String, ColumnType> = [
            "id": ColumnType(.int), "fullName": ColumnType(.string), "price": ColumnType(.double),
            "sold": ColumnType(.date, isOptional: true), "parent": ColumnType(.link, isOptional: true, target: "Item"),
            "tags": ColumnType(.string, shape: .list), "box": ColumnType(.link, isOptional: true, target: "Box"),
            "extra": ColumnType(.any, isOptional: true),
        ]
        let indexes = [Entity.Index(["id"], kind: .primaryKey), Entity.Index(["fullName"], kind: .unique)]
        let box = Entity(name: "Box", isEmbedded: true, properties: [.init(name: "size", type: ColumnType(.int))])
        let item = Entity(name: "Item", properties: types.map { .init(name: $0, type: $1) }, indexes: indexes)
        session = try makeSession([item, box])
        items = session.table(named: "Item")!
        if !text.isEmpty { try load(Array(text.utf8)) }
    }

    /// Each row as a JSON array.
    var rows: [String] { items.rows.map { JSON.array(items.fields(of: $0)).text } }

    var dump: String {
        get throws {
            var text = ""
            try Dump.export(session) { text += $0 + "\n" }
            return text
        }
    }

    /// Feeds the bytes a few at a time, so that every kind of token is cut in two somewhere.
    func load(
        _ bytes: [UInt8], encoding: TextInput.Encoding = .utf8, _ edit: (inout Importer.Options) -> Void = { _ in }
    ) throws {
        var options = Importer.Options()
        edit(&options)
        var rest = bytes[...]
        let input = try TextInput(encoding: encoding) {
            defer { rest = rest.dropFirst(7) }
            return Array(rest.prefix(7))
        }
        _ = try Importer.load(input, into: items.rootClass, of: session, options: options)
    }
}
