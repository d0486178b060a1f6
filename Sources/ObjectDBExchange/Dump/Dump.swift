import Foundation
import ObjectDBCore

/// A whole database as JSON Lines: a header with the schema, a line for each object, and a line that counts them.
///
/// Objects keep their row keys, tables their ids and the file its UUID, so that object identifiers outlive a dump.
package enum Dump {
    struct Header: Codable {
        struct Class: Codable {
            let name: String
            let isEmbedded: Bool
            let properties: [Property]
            let indexes: [Index]
            let subclasses: [Subclass]?
        }

        struct Subclass: Codable {
            let name: String
            let superclass: String
        }

        struct Property: Codable {
            let name: String
            let type: ColumnType
            let onDelete: DeleteRule
            let inverse: String?
            /// The subclass that declares it.
            let owner: String?
        }

        struct Index: Codable {
            let properties: [String]
            let kind: IndexKind
        }

        /// Format 2 adds subclasses and indexes of words. A dump with neither stays in format 1, which every release reads.
        static let formats: ClosedRange<Int> = 1...2

        let objectdb: Int
        let uuid: UUID
        let ancestors: [FileAncestor]?
        let schemaVersion: SchemaVersion?
        let classes: [Class]
        /// For each class, the row key that its next object gets.
        let nextRows: [String: RowKey]
        /// Nil in a dump of the first release.
        let tableIDs: [String: SchemaID]?
    }

    /// Passes `emit` each line of a dump of the version that the session reads.
    ///
    /// It throws if the data is damaged, but only after the last line, so that the dump can serve for salvage.
    package static func export(_ session: Session, progress: ProgressHandler? = nil, emit: (String) throws -> Void)
        throws
    {
        try write(session.skippingDamage(), progress: progress, emit: emit)
        let faults = session.faultsInObjects(progress: progress, share: 0.9...1)
        guard !faults.isEmpty else { return }
        let heading = "The dump may have wrong or missing values, since '\(session.database.path)' is damaged:"
        throw DatabaseError(.damaged, heading, list: faults)
    }

    private static func write(_ session: Session, progress: ProgressHandler?, emit: (String) throws -> Void) throws {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .sortedKeys
        try emit(String(decoding: encoder.encode(Header(of: session)), as: UTF8.self))
        let total = session.tables.reduce(0) { $0 + $1.count }
        var counter = ProgressCounter(total: total, report: progress, share: 0...0.9)
        var count = 0
        for table in session.tables {
            let columns = Dictionary(table.classes.map { ($0.id, $0.columns) }) { first, _ in first }
            for row in table.rows {
                let own = table.storedClass(at: row)
                let values: [JSON.Member] = columns[own.id, default: []].map { column in
                    (column.name, column.json(at: row) { json(for: $0, in: column) })
                }
                let object: JSON = .object([
                    ("class", .string(own.name)), ("row", .number(String(row))), ("values", .object(values)),
                ])
                try emit(object.text)
                counter.advance()
                count += 1
            }
        }
        try emit(JSON.object([("objects", .number(String(count)))]).text)
    }

    /// A link is a row key. A value of type `any` says its type, and then a link says its class too.
    private static func json(for value: Value, in column: Column) -> JSON {
        let plain = value.target.map { .number(String($0.key)) } ?? JSON(value, isExact: true)
        guard column.type.value == .any, let type = value.type else { return plain }
        let target = value.target.flatMap { column.table.catalog.table($0.table) }
        return .object([(type.rawValue, plain)] + (target.map { [("class", .string($0.name))] } ?? []))
    }
}

extension Dump.Header {
    fileprivate init(of session: Session) {
        let needsSecond = session.schema.tables.contains {
            $0.subclasses != nil || $0.indexes.contains { $0.kind == .text }
        }
        objectdb = needsSecond ? 2 : 1
        uuid = session.database.uuid
        ancestors = session.database.ancestorsToDump
        schemaVersion = session.schema.version
        nextRows = Dictionary(session.tables.map { ($0.name, $0.nextRowKey) }, uniquingKeysWith: max)
        tableIDs = Dictionary(session.classes.map { ($0.name, $0.id) }, uniquingKeysWith: max)
        classes = session.classes.map { table in
            Class(
                name: table.name, isEmbedded: table.isEmbedded,
                properties: table.columns.filter { $0 !== table.classColumn }.map {
                    Property(
                        name: $0.name, type: $0.type, onDelete: $0.schema.onDelete, inverse: $0.schema.inverse,
                        owner: $0.schema.owner)
                },
                indexes: table.indexes.map { Index(properties: $0.columns.map(\.name), kind: $0.schema.kind) },
                subclasses: table.schema.subclasses?.map { Subclass(name: $0.name, superclass: $0.superclass) })
        }
    }

    var model: Model? {
        let entities = classes.map { table in
            var entity = Entity(
                name: table.name, isEmbedded: table.isEmbedded,
                properties: table.properties.map {
                    var property = Entity.Property(
                        name: $0.name, type: $0.type, onDelete: $0.onDelete, inverse: $0.inverse)
                    property.owner = $0.owner
                    return property
                },
                indexes: table.indexes.map { Entity.Index($0.properties, kind: $0.kind) })
            entity.subclasses = (table.subclasses ?? []).map {
                Entity.Subclass(name: $0.name, superclass: $0.superclass)
            }
            return entity
        }
        var model = schemaVersion.map { Model(version: $0, entities: entities) }
        model?.allowsHiddenProperties = true
        return model
    }
}
