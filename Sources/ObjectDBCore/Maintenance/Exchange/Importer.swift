import Foundation

/// Loads a JSON array, JSON Lines or CSV into a class, in one write.
package final class Importer {
    package struct Options {
        /// Whether a record with a stored primary key changes the fields that it has, instead of being an error.
        package var updates: Bool = false
        package var ignoresUnknownFields: Bool = false
        package var spelling: Spelling = Spelling()

        package init() {}
    }

    private struct Place: Hashable {
        let column: SchemaID
        let row: RowKey
    }

    /// Thrown by a link to an object that a later record may yet bring.
    private struct MissingTarget: Error {
        let cause: String
    }

    private let table: Table
    private var options: Options
    /// For each name met so far, its column or none.
    private var columnsByName: [SchemaID: [String: [Column]]] = [:]
    private var postponed: [Place: (column: Column, json: JSON, line: Int, path: [String])] = [:]
    private var line: Int = 0
    /// The names that lead to the field being read.
    private var path: [String] = []
    private var count: Int = 0

    private init(table: Table, options: Options) {
        self.table = table
        self.options = options
    }

    /// Loads every record or, if it throws, none.
    /// - Returns: The number of records.
    package static func load(_ input: TextInput, into table: Table, options: Options = Options()) throws -> Int {
        guard !table.isEmbedded else {
            throw DatabaseError(.invalidValue, "'\(table.name)' is embedded. Import its objects inside their owners.")
        }
        guard !options.updates || table.primaryKey != nil else {
            throw DatabaseError(.invalidValue, "'\(table.name)' has no primary key to find the objects to update by.")
        }
        let importer: Importer = Importer(table: table, options: options)
        // A failed export leaves an empty file, which must not pass for one without records.
        guard try input.peek() != nil else { throw input.fault("there is no data") }
        let first: UInt8? = try input.preview(4096).first { $0 > 32 }
        try table.session.write {
            if first == nil || first == UInt8(ascii: "[") || first == UInt8(ascii: "{") {
                try JSONReader(input: input).forEachRecord(importer.load)
            } else {
                try importer.loadCSV(input)
            }
            try importer.storePostponedLinks()
        }
        return importer.count
    }

    // MARK: Records

    private func loadCSV(_ input: TextInput) throws {
        guard let (reader, header) = try CSVReader.opening(input, isName: { column(named: $0, of: table) != nil })
        else {
            let names: String = table.columns.map(\.name).joined(separator: ", ")
            throw DatabaseError.input(
                line: 1, "there is no header row with the properties of '\(table.name)' (\(names))")
        }
        options.spelling.doubtsPoint = reader.separator == UInt8(ascii: ";")
        let names: [String] = header.map(\.trimmed)
        let width: Int = (names.lastIndex { !$0.isEmpty } ?? 0) + 1
        while let (cells, line) = try reader.readRow() {
            // Files that were joined end to end repeat their header.
            if cells.elementsEqual(names, by: { $0.trimmed == $1 }) { continue }
            guard cells.count >= width, cells.dropFirst(names.count).allSatisfy(\.trimmed.isEmpty) else {
                throw DatabaseError.input(line: line, "the header has \(width) cells, but this row has \(cells.count)")
            }
            let members: [JSON.Member] = zip(names, cells).compactMap { name, cell in
                name.isEmpty && cell.trimmed.isEmpty
                    ? nil : (name, json(forCell: cell, of: column(named: name, of: table)))
            }
            try load(.object(members), line: line)
        }
    }

    /// A cell holds collections and objects as JSON. An empty one is nil, except for a string that cannot be.
    private func json(forCell cell: String, of column: Column?) -> JSON {
        guard let type: ColumnType = column?.type else { return .null }
        let isText: Bool = !type.isCollection && [.string, .data].contains(type.value)
        if isText { return cell.isEmpty && type.isOptional ? .null : .string(CSV.unguarded(cell)) }
        let text: String = cell.trimmed
        let mayBeJSON: Bool = type.isCollection || type.value == .any || text.hasPrefix("{")
        return text.isEmpty
            ? .null : (mayBeJSON ? try? JSONReader.value(in: text) : nil) ?? .string(CSV.unguarded(cell))
    }

    private func load(_ record: JSON, line: Int) throws {
        try locatingErrors(line: line, path: []) {
            _ = try storeObject(record, in: table)
            // An update may swap two unique values, so there the commit has to be the judge.
            if !options.updates { try table.session.checkConstraints() }
        }
        count += 1
    }

    private func storePostponedLinks() throws {
        for (place, link) in postponed.sorted(by: { $0.value.line < $1.value.line })
        where link.column.table.contains(place.row) {
            try locatingErrors(line: link.line, path: link.path) {
                try store(link.json, in: link.column, at: place.row)
            }
        }
    }

    private func locatingErrors(line: Int, path: [String], _ body: () throws -> Void) throws {
        (self.line, self.path) = (line, path)
        var field: String? { self.path.isEmpty ? nil : self.path.joined(separator: ".") }
        do {
            try body()
        } catch let error as MissingTarget {
            throw DatabaseError.input(line: line, field: field, error.cause)
        } catch let error as DatabaseError where [.invalidValue, .constraint].contains(error.kind) {
            throw DatabaseError.input(line: line, field: field, error.message)
        }
    }

    // MARK: Objects

    private func storeObject(_ json: JSON, in table: Table) throws -> RowKey {
        let fields: [(column: Column, json: JSON)] = try self.fields(of: json, in: table)
        // Links and collections are stored once the row exists.
        var values: [SchemaID: Value] = [:]
        for (column, json) in fields where !column.type.isCollection && !column.type.canHoldLinks {
            path.append(column.name)
            let value: Value = try self.value(json, of: column)
            try column.check(value)
            values[column.id] = value
            path.removeLast()
        }
        let key: Value? = options.updates ? table.primaryKey.flatMap { values[$0.id] } : nil
        let existing: RowKey? = key.flatMap(table.row(withPrimaryKey:))
        let row: RowKey = try existing ?? insert(values, into: table)
        for (column, json) in fields where column !== table.primaryKey {
            path.append(column.name)
            if let value: Value = values[column.id] {
                if existing != nil { try column.set(value, at: row) }
            } else {
                try storeOrPostpone(json, in: column, at: row)
            }
            path.removeLast()
        }
        return row
    }

    private func insert(_ values: [SchemaID: Value], into table: Table) throws -> RowKey {
        let row: [Value] = try table.columns.map { column in
            if let value: Value = values[column.id] { return value }
            if column.type.isOptional || column.type.isCollection { return .null }
            path.append(column.name)
            throw DatabaseError(.invalidValue, "it is missing, and '\(column.qualifiedName)' is not optional")
        }
        do {
            return try table.insert(row)
        } catch {
            guard error.kind == .constraint, let key: Column = table.primaryKey else { throw error }
            path.append(key.name)
            throw DatabaseError(.constraint, error.message + " Pass --update to change the stored object.")
        }
    }

    private func fields(of json: JSON, in table: Table) throws -> [(column: Column, json: JSON)] {
        guard case .object(let members) = json else {
            throw DatabaseError(
                .invalidValue, "\(json.text.quotedExcerpt) is not an object with the fields of '\(table.name)'")
        }
        var fields: [(column: Column, json: JSON)] = []
        for (name, json) in members {
            path.append(name)
            if let column: Column = column(named: name, of: table) {
                guard !fields.contains(where: { $0.column === column }) else {
                    throw DatabaseError(.invalidValue, "'\(column.qualifiedName)' is given twice")
                }
                fields.append((column, json))
            } else if !options.ignoresUnknownFields {
                throw DatabaseError(
                    .invalidValue, "'\(table.name)' has no such property. Rename it, or pass --ignore-unknown")
            }
            path.removeLast()
        }
        return fields
    }

    /// The column with the name, or else the only one whose name differs just in case, spaces and punctuation.
    private func column(named name: String, of table: Table) -> Column? {
        if let known: [Column] = columnsByName[table.id]?[name] { return known.first }
        func essence(_ name: String) -> String { name.lowercased().filter { $0.isLetter || $0.isNumber } }
        let similar: [Column] = table.columns.filter { essence($0.name) == essence(name) }
        let found: [Column] = table.column(storedAs: name).map { [$0] } ?? (similar.count == 1 ? similar : [])
        columnsByName[table.id, default: [:]][name] = found
        return found.first
    }

    // MARK: Values

    private func storeOrPostpone(_ json: JSON, in column: Column, at row: RowKey) throws {
        let place: Place = Place(column: column.id, row: row)
        let before: Int = column.target?.count ?? 0
        postponed[place] = nil
        do {
            try store(json, in: column, at: row)
        } catch is MissingTarget where column.target?.count == before {
            // The condition keeps objects that were made on the way from being made again.
            postponed[place] = (column, json, line, path)
        }
    }

    private func store(_ json: JSON, in column: Column, at row: RowKey) throws {
        try column.store(json, at: row) { try value($0, of: column) }
    }

    private func value(_ json: JSON, of column: Column) throws -> Value {
        if case .null = json { return .null }
        if let target: Table = column.target { return .link(RowID(table: target.id, key: try row(json, of: target))) }
        if column.type.value == .any { return try anyValue(json) }
        return try Value(json, as: column.type.value, spelling: options.spelling)
    }

    /// Finds an object by its primary key or its row, or makes one from its fields.
    private func row(_ json: JSON, of target: Table) throws -> RowKey {
        let number: JSON? = json[Table.rowName]
        if target.isEmbedded || (number == nil && json.scalarText == nil) { return try storeObject(json, in: target) }
        if let row: RowKey = number?.scalarText.flatMap({ RowKey($0) }), row < RowID.missingKey, target.contains(row) {
            return row
        }
        if number == nil, let key: Column = target.primaryKey,
            let row: RowKey = target.row(withPrimaryKey: try value(json, of: key))
        {
            return row
        }
        throw MissingTarget(
            cause: "no object of class '\(target.name)' has the key \((json.scalarText ?? json.text).quotedExcerpt)")
    }

    private func anyValue(_ json: JSON) throws -> Value {
        let session: Session = table.session
        switch json {
        case .null: return .null
        case .bool(let bool): return .bool(bool)
        case .string(let string): return .string(string)
        case .number(let text): return try Int64(text).map(Value.int) ?? Value(json, as: .double)
        case .array, .object:
            if let target: Table = json["$class"]?.scalarText.flatMap(session.table(storedAs:)),
                json[Table.rowName] != nil
            {
                return .link(RowID(table: target.id, key: try row(json, of: target)))
            }
            let schema: TableSchema = if case .array = json { .nestedList } else { .nestedDictionary }
            guard let nested: Table = session.table(schema.id) else { trap("A session lacks its built-in tables.") }
            let row: RowKey = try nested.insert([.null])
            try store(json, in: nested.columns[0], at: row)
            return .link(RowID(table: nested.id, key: row))
        }
    }
}
