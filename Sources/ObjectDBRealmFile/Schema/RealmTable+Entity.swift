import ObjectDBCore

extension RealmTable {
    /// The class that the table becomes.
    /// - Parameter classNames: Those of all the tables that become classes, by their keys.
    func entity(among classNames: [UInt32: String], in file: PlainFile) throws(DatabaseError) -> Entity {
        let properties = try columns.map { column throws(DatabaseError) in
            guard let value = column.type.valueType else {
                throw DatabaseError(
                    .unsupportedFormat,
                    "Cannot read the Realm file '\(file.path)': '\(name).\(column.name)' has the type \(column.type), "
                        + "which no Swift property makes.")
            }
            let target = value == .link ? classNames[column.target] : nil
            guard value != .link || target != nil else {
                throw file.damage("'\(name).\(column.name)' links to no class")
            }
            let isOptional =
                value == .link ? [.single, .map].contains(column.shape) : value == .any || column.isNullable
            return Entity.Property(
                name: column.name, type: ColumnType(value, isOptional: isOptional, shape: column.shape, target: target))
        }
        let indexes = columns.filter { $0.name != primaryKey && $0.shape == .single && $0.type != .mixed }
            .compactMap { column in column.index.map { Entity.Index([column.name], kind: $0) } }
        return Entity(
            name: classNames[key] ?? name, isEmbedded: kind == .embedded, properties: properties,
            indexes: (primaryKey.map { [Entity.Index([$0], kind: .primaryKey)] } ?? []) + indexes)
    }
}

extension RealmType {
    fileprivate var valueType: ValueType? {
        switch self {
        case .int: .int
        case .bool: .bool
        case .string: .string
        case .binary: .data
        case .mixed: .any
        case .timestamp: .date
        case .float: .float
        case .double: .double
        case .decimal: .decimal
        case .link: .link
        case .objectId: .objectId
        case .uuid: .uuid
        case .linkInList, .backlink, .typedLink, .list, .dictionary: nil
        }
    }
}
