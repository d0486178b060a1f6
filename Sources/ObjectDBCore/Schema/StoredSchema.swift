/// The schema as the file records it. Data is keyed by the ids here, so a rename changes nothing else.
package struct StoredSchema: Equatable, Codable, Sendable {
    /// Nil until the file is first opened with a model.
    package var version: SchemaVersion?
    package var tables: [TableSchema] = []
    private(set) var nextID: SchemaID = 16

    package init() {}

    package subscript(table name: String) -> TableSchema? {
        tables.first { $0.name == name }
    }

    mutating func makeID() -> SchemaID {
        defer { nextID += 1 }
        return nextID
    }

    /// Sets aside ids for tables that bring their own.
    /// - Returns: False unless all are different, and could have been given out next.
    mutating func reserve(_ ids: [SchemaID]) -> Bool {
        guard Set(ids).count == ids.count, ids.allSatisfy((nextID..<SchemaID.max / 2).contains) else { return false }
        nextID = ids.max().map { $0 + 1 } ?? nextID
        return true
    }
}

package struct SchemaVersion: Hashable, Comparable, Codable, Sendable, CustomStringConvertible {
    package var major: UInt64
    package var minor: UInt64
    package var patch: UInt64

    package init(_ major: UInt64, _ minor: UInt64 = 0, _ patch: UInt64 = 0) {
        self.major = major
        self.minor = minor
        self.patch = patch
    }

    package var description: String { minor == 0 && patch == 0 ? "\(major)" : "\(major).\(minor).\(patch)" }

    package static func < (left: SchemaVersion, right: SchemaVersion) -> Bool {
        (left.major, left.minor, left.patch) < (right.major, right.minor, right.patch)
    }
}

package struct TableSchema: Equatable, Codable, Sendable {
    package let id: SchemaID
    package var name: String
    /// Each row of an embedded table has one owner, and goes when the owner lets go of it.
    package var isEmbedded: Bool
    package var columns: [ColumnSchema] = []
    package var indexes: [IndexSchema] = []
    /// The other classes whose objects are rows of the table. Nil if there are none.
    package var subclasses: [SubclassSchema]?

    package subscript(column name: String) -> ColumnSchema? {
        columns.first { $0.name == name }
    }

    /// The ids that its data is stored under.
    var ids: [SchemaID] { [id] + columns.map(\.id) + indexes.map(\.id) }

    package var primaryKey: ColumnSchema? {
        let id = indexes.first { $0.kind == .primaryKey }?.columns.first
        return columns.first { $0.id == id }
    }
}

package struct ColumnSchema: Equatable, Codable, Sendable {
    /// The primary key of each SwiftData class. Whoever adds a row generates its ObjectId.
    package static let generatedKeyName: String = "persistentModelID"

    /// What a program that migrates with no version number has to remember about a column.
    package struct History: Equatable, Codable, Sendable {
        /// The former name that a model has given. Its values have been taken over, and must not be taken again.
        package var formerName: String?
        /// Names the program and the type that are known to be able to read every value.
        package var reader: String?
        /// Whether that type reads some value as another one, so that the engine cannot compare them for it.
        package var hasOutdatedValues: Bool?

        package init(formerName: String? = nil, reader: String? = nil) {
            self.formerName = formerName
            self.reader = reader
        }
    }

    package let id: SchemaID
    package var name: String
    package var type: ColumnType
    package var onDelete: DeleteRule = .nullify
    /// The target's column that has been kept in agreement with this one.
    package var inverse: String?
    /// What the rows of a chunk that was never written hold. It lets a column be added without touching a row.
    package var fill: Value = .null
    package var history: History?
    /// The subclass that declares it. Only that one's rows, and those of its own subclasses, have values.
    package var owner: String?
}

extension ColumnSchema {
    init(id: SchemaID, for property: Entity.Property) {
        self.init(id: id, name: property.name, type: property.type, history: property.history, owner: property.owner)
    }
}

package struct IndexSchema: Equatable, Codable, Sendable {
    package let id: SchemaID
    package var columns: [SchemaID]
    package var kind: IndexKind
}

extension TableSchema {
    /// A list inside a value of type `any` is a row of this table, and the value is a link to it. So nested
    /// collections are owned, split, deleted and observed by the same code as everything else.
    package static let nestedList: TableSchema = nested(id: 1, name: "nested list", shape: .list)
    /// The table whose rows are the dictionaries inside values of type `any`.
    package static let nestedDictionary: TableSchema = nested(id: 3, name: "nested dictionary", shape: .map)

    package var isNestedCollection: Bool { id == Self.nestedList.id || id == Self.nestedDictionary.id }

    private static func nested(id: SchemaID, name: String, shape: ColumnType.Shape) -> TableSchema {
        let type = ColumnType(.any, isOptional: true, shape: shape)
        return TableSchema(
            id: id, name: name, isEmbedded: true, columns: [ColumnSchema(id: id + 1, name: "elements", type: type)])
    }
}
