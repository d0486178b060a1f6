import Foundation

/// Builds a consistent file from all that is sound in a damaged one. Objects keep their row keys.
package struct Recovery {
    private let values: SoundValues
    private let old: Session
    private let new: Session
    /// What had to be left out or made up for the rest to be consistent, with how often.
    private var repairs: [String: Int] = [:]
    /// The embedded objects that have been given their owner.
    private var owned: RowSet = RowSet()

    /// Writes the new file, which appears only once it is whole and has been checked.
    /// - Returns: The number of objects in it, and a sentence for each loss.
    package static func recover(_ session: Session, to path: String) throws -> (count: Int, losses: [String]) {
        let draft = try DraftFile(for: path)
        let outcome = try build(draft, from: session)
        try draft.publish()
        return outcome
    }

    private static func build(_ draft: DraftFile, from session: Session) throws -> (count: Int, losses: [String]) {
        let database = session.database
        let values = SoundValues(of: session)
        let new = try Session(
            restoringTo: draft, uuid: database.uuid, ancestors: database.ancestorsToDump, format: database.format,
            key: database.key)
        var recovery = Recovery(values: values, old: session.reading(through: values), new: new)
        try new.write {
            try new.catalog.changeSchema { $0 = session.schema }
            try new.declareFeatures()
            try recovery.copyObjects()
        }
        let faults = Checker.faultsInData(of: new)
        guard faults.isEmpty else { throw DatabaseError(.damaged, "What is left is not consistent:", list: faults) }
        return (new.tables.reduce(0) { $0 + $1.count }, recovery.losses)
    }

    @_optimize(size)
    private mutating func copyObjects() throws(DatabaseError) {
        let tables = Array(zip(old.tables, new.tables))
        for (source, table) in tables where !table.isEmbedded {
            for row in rows(of: source) { try insert(row, of: source, into: table) }
        }
        let reached = embeddedObjectsInUse()
        for (source, table) in tables where table.isEmbedded {
            for row in rows(of: source) where reached.contains(RowID(table: table.id, key: row)) {
                try insert(row, of: source, into: table)
            }
        }
        for (source, table) in tables {
            table.counters.skip(to: source.counters.nextKey)
            for (original, column) in zip(source.columns, table.columns)
            where column.isCollection || column.type.canHoldLinks {
                for row in table.rows where column.applies(to: row) { try copy(original, to: column, at: row) }
            }
        }
        for column in new.tables.flatMap(\.columns) { try agree(column) }
    }

    // MARK: Rows

    /// The table's counter may be lost, so this goes by the chunks that are left.
    private func rows(of table: Table) -> some Sequence<RowKey> {
        var numbers: Set<Chunk.Number> = []
        for cells in table.chunks.members {
            var next: Chunk.Number = 0
            while let number = cells.storedChunk(atOrAfter: next) {
                numbers.insert(number)
                next = number + 1
            }
        }
        return numbers.sorted().lazy.flatMap { number in
            table.liveSlots(inChunk: number).lazy.map { Chunk.row(number, slot: $0) }
        }
    }

    @_optimize(size)
    private func embeddedObjectsInUse() -> RowSet {
        var reached = RowSet()
        for table in new.tables where !table.isEmbedded {
            for key in table.rows {
                var pending = [RowID(table: table.id, key: key)]
                while let row = pending.popLast() {
                    for column in old.table(row.table)?.linkColumns ?? [] where column.target?.isEmbedded != false {
                        pending += column.values(at: row.key).compactMap(\.target).filter {
                            old.table($0.table)?.isEmbedded == true && reached.insert($0)
                        }
                    }
                }
            }
        }
        return reached
    }

    /// Adds a row without its links and collections.
    private mutating func insert(_ row: RowKey, of source: Table, into table: Table) throws(DatabaseError) {
        let kind = storedClass(of: row, in: source)
        let fields = source.columns.map {
            $0 === source.classColumn ? kind.mark : kind.has($0) ? plainValue(of: $0, at: row) : .null
        }
        for index in table.indexes where index.schema.kind.isUnique {
            let key = index.columns.compactMap { column in table.columns.firstIndex { $0 === column } }.map {
                fields[$0]
            }
            guard index.schema.kind == .unique && key.contains(.null) || index.rows(with: key).isEmpty else {
                return note("Objects left out for clashing with others in the \(index.title)")
            }
        }
        table.counters.skip(to: row)
        _ = try table.insert(fields)
    }

    /// Where the class is lost, it is the most special one that the row has a value of.
    private mutating func storedClass(of row: RowKey, in table: Table) -> StoredClass {
        let stored = table.storedClass(at: row)
        guard stored.isRoot, let marks = table.classColumn, values.hasLostChunk(of: marks, at: row) else {
            return stored
        }
        note("Objects of '\(table.name)' whose class is now told by their values")
        let owners = table.columns.filter { $0.cells.isPresent(row) }.map(\.declaringClass)
        return owners.reduce(stored) { $1.isKind(of: $0) ? $1 : $0 }
    }

    private mutating func plainValue(of column: Column, at row: RowKey) -> Value {
        guard !column.isCollection, !column.type.canHoldLinks else { return .null }
        let value = column.anyValue(at: row)
        let isKey = column.table.indexes.contains { $0.schema.kind.isUnique && $0.schema.columns.contains(column.id) }
        let isMissing = value.isNull && !column.type.isOptional
        guard isKey,
            isMissing || column === column.table.primaryKey && values.hasLostChunk(of: column, at: row) && value.isNull
        else {
            if isMissing { note("Values of '\(column.qualifiedName)' that are now zero or empty") }
            return isMissing ? column.type.zero : value
        }
        note("Values of '\(column.qualifiedName)' that are now made up, to keep them unique")
        return switch column.valueType {
        case .int: .int(-1 - Int64(row))
        case .string: .string("lost-\(row)")
        case .uuid: .uuid(UUID())
        case .objectId: .objectId(ObjectIdValue(seconds: 0, suffix: row))
        default: column.type.zero
        }
    }

    // MARK: Links and collections

    @_optimize(size)
    private mutating func copy(_ source: Column, to column: Column, at row: RowKey) throws(DatabaseError) {
        guard column.isCollection else {
            if let value = kept(source.anyValue(at: row), in: column) { try column.set(value, at: row) }
            return
        }
        let collection = column.collection(at: row)
        let elements = source.values(at: row)
        guard column.type.shape != .map else {
            for case (.string(let key), let element) in zip(source.collection(at: row).keys, elements) {
                if let value = kept(element, in: column) { try collection.setValue(value, forKey: key) }
            }
            return
        }
        for element in elements {
            guard let value = kept(element, in: column) else { continue }
            if column.type.shape == .set { try collection.insert(member: value) } else { try collection.append(value) }
        }
    }

    /// The value, unless the column cannot hold it in the new file.
    private mutating func kept(_ value: Value, in column: Column) -> Value? {
        guard let target = value.target else { return value.isNull && !column.type.isOptional ? nil : value }
        if let table = new.table(target.table), table.contains(target.key), column.admitsClass(of: target.key),
            !table.isEmbedded || owned.insert(target)
        {
            return value
        }
        note("Links of '\(column.qualifiedName)' that led to lost objects")
        return nil
    }

    /// Gives the inverse of a column the links that it has lost. Where it holds another object, that stays.
    @_optimize(size)
    private mutating func agree(_ column: Column) throws(DatabaseError) {
        guard let inverse = column.inverse else { return }
        for row in column.table.rows {
            let link = Value.link(RowID(table: column.table.id, key: row))
            for target in column.unreturnedLinks(at: row) {
                if inverse.isCollection {
                    try inverse.collection(at: target).append(link)
                } else if inverse.anyValue(at: target).isNull {
                    try inverse.set(link, at: target)
                } else {
                    try Relation(column, inverse: nil).set(column.links(at: row).filter { $0 != target }, at: row)
                    note("Links of '\(column.qualifiedName)' that its inverse contradicted")
                }
            }
        }
    }

    // MARK: Reporting

    private mutating func note(_ repair: String) {
        repairs[repair, default: 0] += 1
    }

    private var losses: [String] {
        let shortfalls = zip(old.tables, new.tables).filter { $0.count > $1.count }.map {
            "'\($0.name)' had \($0.count) objects, and \($1.count) were saved."
        }
        return shortfalls + values.descriptionsOfLosses + repairs.map { "\($0): \($1)." }.sorted()
    }
}
