import ObjectDBCore

/// Stores imported records as objects in the open write. Its errors name the line and the field.
final class RecordWriter {
    private typealias Field = (column: Column, json: JSON)

    private struct Place: Hashable {
        let column: SchemaID
        let row: RowKey
    }

    /// Thrown by a link to an object that a later record may yet bring.
    private struct MissingTarget: Error {
        let cause: String
    }

    private let storedClass: StoredClass
    private let options: Importer.Options
    private var names: FieldNames = FieldNames()
    private var clashes: UniqueClashes = UniqueClashes()
    private var postponed: [Place: (field: Field, line: Int, path: [String])] = [:]
    private var line: Int = 0
    /// The names that lead to the field being read.
    private var path: [String] = []
    private var count: Int = 0

    init(storedClass: StoredClass, options: Importer.Options) {
        self.storedClass = storedClass
        self.options = options
    }

    // MARK: Records

    func store(_ record: JSON, line: Int) throws {
        try locatingErrors(line: line, path: []) { _ = try storeObject(record, as: storedClass) }
        if let failure = storedClass.table.catalog.store.failure { throw failure }
        count += 1
    }

    /// Stores the links that had to wait for their targets, and checks the constraints.
    /// - Returns: The number of records.
    func finish(in session: Session) throws -> Int {
        for (place, link) in postponed.sorted(by: { $0.value.line < $1.value.line })
        where link.field.column.table.contains(place.row) {
            try locatingErrors(line: link.line, path: link.path) { try store(link.field, at: place.row) }
        }
        do {
            try session.checkConstraints()
        } catch {
            throw error.breaksRule ? clashes.first(in: session) ?? error : error
        }
        return count
    }

    private func locatingErrors(line: Int, path: [String], _ body: () throws -> Void) throws {
        (self.line, self.path) = (line, path)
        var field: String? { self.path.isEmpty ? nil : self.path.joined(separator: ".") }
        do {
            try body()
        } catch let error as MissingTarget {
            throw DatabaseError.input(line: line, field: field, error.cause)
        } catch let error as DatabaseError where error.kind == .invalidValue || error.breaksRule {
            throw DatabaseError.input(line: line, field: field, error.message)
        }
    }

    // MARK: Objects

    private func storeObject(_ json: JSON, as wanted: StoredClass) throws -> RowKey {
        let table = wanted.table
        let given = try self.fields(of: json, in: wanted)
        let named = try subclass(of: wanted, namedAmong: given)
        var fields = given.filter { $0.column !== table.classColumn }
        // Links and collections are stored once the row exists.
        var values: [SchemaID: Value] = [:]
        for (column, json) in fields where column.type.isPlain {
            if case .null = json, column.isGeneratedKey { continue }
            // A table of objects has empty cells under the properties of other classes.
            if json.isBlank, !(named ?? wanted).has(column), named != nil || !options.updates { continue }
            path.append(column.name)
            let value = try self.value(json, of: column)
            try column.check(value)
            values[column.id] = value
            path.removeLast()
        }
        let existing = options.updates ? try row(matching: values, in: table) : nil
        let own = existing.map(table.storedClass(at:)) ?? named ?? wanted
        guard named.map({ $0 == own }) ?? own.isKind(of: wanted) else {
            throw DatabaseError(
                .invalidValue, "the object to update is of class '\(own.name)', not '\((named ?? wanted).name)'")
        }
        if let stray = fields.first(where: { !own.has($0.column) && !$0.json.isBlank }) {
            path.append(stray.column.name)
            throw DatabaseError(
                .invalidValue, "'\(own.name)' has no such property. Name the class in '\(StoredClass.classField)'")
        }
        fields.removeAll { !own.has($0.column) }
        let row = try existing ?? insert(values, as: own)
        clashes.note(row, of: table, line: line) { column in fields.contains { $0.column === column } }
        for field in fields where field.column !== table.primaryKey {
            path.append(field.column.name)
            if let value = values[field.column.id] {
                if existing != nil { try field.column.set(value, at: row) }
            } else {
                try storeOrPostpone(field, at: row)
            }
            path.removeLast()
        }
        return row
    }

    /// The class that a record says it is of, if it does.
    private func subclass(of wanted: StoredClass, namedAmong fields: [Field]) throws -> StoredClass? {
        guard let json = fields.first(where: { $0.column === wanted.table.classColumn })?.json, !json.isBlank else {
            return nil
        }
        if let found = wanted.family.first(where: { $0.name == json.scalarText }) { return found }
        path.append(StoredClass.classField)
        throw DatabaseError(.invalidValue, "\(json.text.quotedExcerpt) is not '\(wanted.name)' or a subclass of it")
    }

    /// The stored object with the record's primary key or, if it gives none, with its unique values.
    private func row(matching values: [SchemaID: Value], in table: Table) throws -> RowKey? {
        if let key = table.primaryKey.flatMap({ values[$0.id] }) { return table.row(withPrimaryKey: key) }
        return try table.row(collidingWith: table.columns.map { values[$0.id] ?? .null }, ignoring: RowSet())
    }

    private func insert(_ values: [SchemaID: Value], as own: StoredClass) throws -> RowKey {
        let table = own.table
        let row = try table.columns.map { column in
            guard own.has(column) else { return column === table.classColumn ? own.mark : .null }
            if let value = values[column.id] { return value }
            if column.type.isOptional || column.type.isCollection { return .null }
            if column.isGeneratedKey { return .objectId(.generate()) }
            path.append(column.name)
            throw DatabaseError(.invalidValue, "it is missing, and '\(column.qualifiedName)' is not optional")
        }
        do {
            return try table.insert(row)
        } catch {
            guard error.kind == .duplicateKey, let key = table.primaryKey else { throw error }
            path.append(key.name)
            let advice = options.updates ? "" : " Pass --update to change the stored object."
            throw DatabaseError(.duplicateKey, error.message + advice)
        }
    }

    private func fields(of json: JSON, in wanted: StoredClass) throws -> [Field] {
        guard case .object(let members) = json else {
            throw DatabaseError(
                .invalidValue, "\(json.text.quotedExcerpt) is not an object with the fields of '\(wanted.name)'")
        }
        var fields: [Field] = []
        for (name, json) in members {
            path.append(name)
            if let column = names.column(named: name, of: wanted) {
                guard !fields.contains(where: { $0.column === column }) else {
                    throw DatabaseError(.invalidValue, "'\(column.qualifiedName)' is given twice")
                }
                fields.append((column, json))
            } else if !options.ignoresUnknownFields {
                throw DatabaseError(
                    .invalidValue, "'\(wanted.name)' has no such property. Rename it, or pass --ignore-unknown")
            }
            path.removeLast()
        }
        return fields
    }

    // MARK: Links and collections

    private func storeOrPostpone(_ field: Field, at row: RowKey) throws {
        let place = Place(column: field.column.id, row: row)
        let before = field.column.target?.count ?? 0
        postponed[place] = nil
        do {
            try store(field, at: row)
        } catch is MissingTarget where field.column.target?.count == before {
            // The condition keeps objects that were made on the way from being made again.
            postponed[place] = (field, line, path)
        }
    }

    private func store(_ field: Field, at row: RowKey) throws {
        let (column, json) = field
        guard let inverse = column.inverse else {
            return try column.store(json, at: row) { try value($0, of: column) }
        }
        let links = try column.parts(of: json).elements.map { try value($0, of: column) }
        for link in links { try column.check(link) }
        guard Set(links).count == links.count else { throw column.refusal(of: "one object twice") }
        try Relation(column, inverse: inverse).set(links.compactMap { $0.target?.key }, at: row)
    }

    private func value(_ json: JSON, of column: Column) throws -> Value {
        if case .null = json { return .null }
        if let target = column.targetClass {
            return .link(RowID(table: target.table.id, key: try row(json, of: target)))
        }
        if column.type.value == .any { return try anyValue(json) }
        if let format = column.type.format { return try Value(json, in: format, spelling: options.spelling) }
        return try Value(json, as: column.type.value, spelling: options.spelling)
    }

    /// Finds an object by its primary key or its row, or makes one from its fields.
    private func row(_ json: JSON, of wanted: StoredClass) throws -> RowKey {
        let target = wanted.table
        let number = json[StoredClass.rowField]
        if target.isEmbedded || (number == nil && json.scalarText == nil) { return try storeObject(json, as: wanted) }
        if let name = json[StoredClass.classField]?.scalarText, !target.classes.contains(where: { $0.name == name }) {
            throw DatabaseError(.invalidValue, "the link is to class \(name.quotedExcerpt), not '\(target.name)'")
        }
        if let row = number?.rowKey, target.contains(row) { return row }
        if number == nil, let key = target.primaryKey,
            let row = target.row(withPrimaryKey: try value(json, of: key))
        {
            return row
        }
        throw MissingTarget(cause: "no object of class '\(target.name)' has the key \(json.plainText.quotedExcerpt)")
    }

    private func anyValue(_ json: JSON) throws -> Value {
        let catalog = storedClass.table.catalog
        switch json {
        case .null: return .null
        case .bool(let bool): return .bool(bool)
        case .string(let string): return .string(string)
        case .number(let text): return try Int64(text).map(Value.int) ?? Value(json, as: .double)
        case .array, .object:
            if let target = json[StoredClass.classField]?.scalarText.flatMap(catalog.storedClass(storedAs:)),
                json[StoredClass.rowField] != nil
            {
                return .link(RowID(table: target.table.id, key: try row(json, of: target)))
            }
            let schema: TableSchema = if case .array = json { .nestedList } else { .nestedDictionary }
            guard let nested = catalog.table(schema.id) else { trap("A session lacks its built-in tables.") }
            let row = try nested.insert([.null])
            try store((nested.columns[0], json), at: row)
            return .link(RowID(table: nested.id, key: row))
        }
    }
}

extension Column {
    var isGeneratedKey: Bool {
        type.value == .objectId && self === table.primaryKey && schema.name == ColumnSchema.generatedKeyName
    }
}

extension JSON {
    /// Whether it is what an empty cell gives.
    fileprivate var isBlank: Bool {
        switch self {
        case .null, .string(""): true
        default: false
        }
    }
}
