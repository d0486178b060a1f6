/// The schema that a program expects, as its API layer describes it. It has names where the file has ids.
package struct Model: Sendable {
    package var version: SchemaVersion
    package var entities: [Entity]
    /// Whether a subclass may declare a property that it inherits too. A program's cannot, but in a file that is what
    /// comes of giving a new property to a class whose subclass the program lacks.
    package var allowsHiddenProperties: Bool = false

    /// - Parameter entities: Those that name a superclass are folded into their roots.
    package init(version: SchemaVersion, entities: [Entity]) {
        self.version = version
        self.entities = Entity.folding(entities)
    }

    package subscript(entity name: String) -> Entity? {
        entities.first { $0.name == name }
    }
}

/// One class of a model, with the subclasses that share its table.
package struct Entity: Sendable {
    package struct Property: Sendable {
        package enum Default: Sendable {
            case constant(Value)
            /// A value that differs from object to object, such as a new UUID.
            case generated(@Sendable () -> Value)
            /// A collection with elements, or an object that is made anew for each owner.
            case composite(@Sendable () throws(DatabaseError) -> Contents)
        }

        /// The column's name in the file.
        package var name: String
        /// The name that the program and its queries use.
        package var modelName: String
        package var type: ColumnType
        package var onDelete: DeleteRule
        package var defaultValue: Default
        /// The target's column that mirrors this one. The file records it, so that a new pairing can be told.
        package var inverse: String?
        /// Whether its links stand for values of a custom type, so that queries compare embedded objects by members.
        package var linksToValues: Bool
        /// What its column starts with, if its class is new to the file.
        package var history: ColumnSchema.History?
        /// The stored name of the subclass that declares it, with which both its names then start.
        package var owner: String?

        package init(
            name: String, modelName: String? = nil, type: ColumnType, onDelete: DeleteRule = .nullify,
            defaultValue: Default = .constant(.null), inverse: String? = nil, linksToValues: Bool = false
        ) {
            self.name = name
            self.modelName = modelName ?? name
            self.type = type
            self.onDelete = onDelete
            self.defaultValue = defaultValue
            self.inverse = inverse
            self.linksToValues = linksToValues
        }
    }

    package struct Index: Hashable, Sendable {
        /// Column names, the leading one first.
        package var columns: [String]
        package var kind: IndexKind

        package init(_ columns: [String], kind: IndexKind = .plain) {
            self.columns = columns
            self.kind = kind
        }
    }

    /// A name for the objects that link here through one column of another table. Nothing is stored for it.
    package struct Backlinks: Sendable {
        package var name: String
        /// The stored name of the class that declares the link.
        package var table: String
        package var column: String
        /// The subclass that declares this name.
        package var owner: String?

        package init(name: String, table: String, column: String) {
            self.name = name
            self.table = table
            self.column = column
        }
    }

    /// The table's name in the file.
    package var name: String
    /// The name that the program and its queries use.
    package var modelName: String
    package var isEmbedded: Bool
    package var properties: [Property]
    package var indexes: [Index]
    package var backlinks: [Backlinks]
    /// Set on a subclass that is yet to be folded into a ``Model``. It then lists only what it declares itself.
    package var superclass: String?
    package var subclasses: [Subclass] = []

    package init(
        name: String, modelName: String? = nil, isEmbedded: Bool = false, properties: [Property],
        indexes: [Index] = [], backlinks: [Backlinks] = []
    ) {
        self.name = name
        self.modelName = modelName ?? name
        self.isEmbedded = isEmbedded
        self.properties = properties
        self.indexes = indexes
        self.backlinks = backlinks
    }

    package subscript(property name: String) -> Property? {
        properties.first { $0.name == name }
    }

    package var primaryKey: String? { indexes.first { $0.kind == .primaryKey }?.columns.first }

    /// Gives it the first column, and the primary key, of a SwiftData class that inherits from no other.
    package mutating func addGeneratedKey() {
        let name = ColumnSchema.generatedKeyName
        properties.insert(
            Property(name: name, type: ColumnType(.objectId), defaultValue: .generated { .objectId(.generate()) }),
            at: 0)
        indexes.insert(Index([name], kind: .primaryKey), at: 0)
    }
}
