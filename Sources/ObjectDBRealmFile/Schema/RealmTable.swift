import ObjectDBCore

/// A column that has a name. Those of backlinks have none, and repeat what the links say.
struct RealmColumn {
    let name: String
    let key: Int64
    let type: RealmType
    let shape: ColumnType.Shape
    let index: IndexKind?
    /// The key of the table that its links lead to.
    let target: UInt32
    /// The reference to the list of strings that its cells pick from, or zero.
    let choices: Int64

    /// Where its leaves are in a cluster.
    var slot: Int { Int(key & 0xffff) }

    var isNullable: Bool { key >> 22 & 16 != 0 }
}

struct RealmTable {
    enum Kind: UInt64 {
        case ordinary, embedded
        /// Its objects are only ever uploaded, and Realm drops any that are left.
        case asymmetric
    }

    let name: String
    let key: UInt32
    let kind: Kind
    let columns: [RealmColumn]
    let primaryKey: String?
    /// The reference to its tree of objects.
    let root: Int64

    init(named name: String, at reference: Int64, in reader: NodeReader) throws(DatabaseError) {
        let node = try reader.references(at: reference)
        let specification = try reader.references(at: node[0])
        guard node[1] == 0 || node.tagged(1) != nil, node[2] != 0, specification[5] != 0 else {
            throw DatabaseError(
                .unsupportedFormat,
                "Cannot read the Realm file '\(reader.file.path)': Realm has not finished upgrading '\(name)' from an "
                    + "older format, or the file is damaged. Open it once with RealmSwift 10.48.")
        }
        guard let key = node.tagged(3), let kind = Kind(rawValue: (node.tagged(12) ?? 0) & 3) else {
            throw reader.file.damage("the table '\(name)' is malformed")
        }
        (self.name, self.key, self.kind, root) = (name, UInt32(truncatingIfNeeded: key), kind, node[2])
        columns = try Self.columns(of: specification, targets: reader.numbers(at: node[7]), in: reader)
        let primary = node.tagged(11)
        primaryKey = columns.first { UInt64(bitPattern: $0.key) == primary }?.name
        try reader.require(
            (primaryKey == nil) == (primary == nil), "the primary key of '\(name)' is not among its columns")
    }

    private static func columns(of specification: Node, targets: Node, in reader: NodeReader) throws(DatabaseError)
        -> [RealmColumn]
    {
        let (types, names) = (try reader.numbers(at: specification[0]), try reader.names(at: specification[1]))
        let (attributes, keys) = (try reader.numbers(at: specification[2]), try reader.numbers(at: specification[5]))
        let choices = specification[4] == 0 ? nil : try reader.references(at: specification[4])
        try reader.require(
            types.count == attributes.count && types.count == keys.count && names.count <= keys.count,
            "the lists that describe a table differ in length")
        let columns = try names.enumerated().map { position, name throws(DatabaseError) in
            let key = keys[position]
            let shapes: [Int64: ColumnType.Shape] = [0: .single, 32: .list, 64: .map, 128: .set]
            guard let type = RealmType(rawValue: key >> 16 & 0x3f), let shape = shapes[key >> 22 & 0xe0] else {
                throw reader.file.damage("the column '\(name)' has an unknown type")
            }
            guard shape != .map || types[position] >> 16 == RealmType.string.rawValue else {
                throw DatabaseError(
                    .unsupportedFormat,
                    "Cannot read the Realm file '\(reader.file.path)': the keys of the dictionary '\(name)' are not strings."
                )
            }
            return RealmColumn(
                name: name, key: key, type: type == .linkInList ? .link : type, shape: shape,
                index: attributes[position] & 256 != 0 ? .text : attributes[position] & 1 != 0 ? .plain : nil,
                target: UInt32(truncatingIfNeeded: targets[Int(key & 0xffff)]),
                choices: choices?[position] ?? 0)
        }
        try reader.require(Set(columns.map(\.slot)).count == columns.count, "two columns of a table share their values")
        return columns
    }
}
