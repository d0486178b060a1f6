/// Verifies a file: first that every value is as it was written, and then that the values agree with each other.
package struct Checker {
    /// A multiset of index entries, reduced to two numbers so that comparing a million takes no memory.
    private struct Tally: Equatable {
        var count: Int = 0
        var digest: UInt64 = 0

        mutating func add(key: Bytes, row: RowKey, times: Int = 1) {
            count += times
            digest &+= key.digest(seed: row &* 0x9e37_79b9_7f4a_7c15) &* UInt64(times)
        }
    }

    private static let faultLimit: Int = 100

    private let session: Session
    private var counter: ProgressCounter
    private var faults: [String] = []
    private var owned: RowSet = RowSet()

    /// What is wrong with the version that the session reads, a sentence for each of at most `faultLimit` faults.
    package static func faults(in session: Session, progress: ProgressHandler? = nil) -> [String] {
        let faults = StorageCheck(session).faults(in: Keyspace.allCases, progress: progress, share: 0...0.2)
        guard faults.isEmpty else { return Array(faults.prefix(faultLimit)) }
        do {
            try session.store.reader.verifyFreeList()
        } catch {
            return [error.message]
        }
        return faultsInData(of: session, progress: progress)
    }

    /// The second half alone: counts, nulls, links, owners, indexes and constraints.
    package static func faultsInData(of session: Session, progress: ProgressHandler? = nil) -> [String] {
        let steps = session.tables.reduce(0) { $0 + $1.count * ($1.columns.count + $1.indexes.count) }
        let counter = ProgressCounter(total: steps, report: progress, share: 0.2...1)
        var checker = Checker(session: session, counter: counter)
        for table in session.tables { checker.check(table) }
        for table in session.tables where table.isEmbedded {
            for row in table.rows where !checker.owned.contains(RowID(table: table.id, key: row)) {
                checker.report("Object \(row) of the embedded class '\(table.name)' has no owner.")
            }
        }
        return checker.faults
    }

    @inline(never)
    private mutating func report(_ fault: @autoclosure () -> String) {
        if faults.count < Self.faultLimit { faults.append(fault()) }
    }

    private mutating func check(_ table: Table) {
        let count = table.rows.count { _ in true }
        if count != table.count { report("'\(table.name)' has \(count) objects, but its counter says \(table.count).") }
        for column in table.columns { check(column) }
        for index in table.indexes {
            if let text = index.text { check(text, of: index) } else { check(index, of: table) }
        }
    }

    // MARK: Values and links

    @_optimize(size)
    private mutating func check(_ column: Column) {
        var links = Tally()
        var key = IndexKey()
        for row in column.table.rows {
            counter.advance()
            let values = column.values(at: row)
            var place: String { "'\(column.qualifiedName)' of object \(row)" }
            if column.type.isCollection, let fault = column.collections.tree(of: row).brokenInvariant() {
                report("\(place) \(fault).")
            }
            if column.type.shape == .set || column.type.shape == .map {
                let keys = column.type.shape == .set ? values : column.collection(at: row).keys
                if zip(keys, keys.dropFirst()).contains(where: { $0.compare($1) >= 0 }) {
                    report("\(place) is out of order.")
                }
            }
            let applies = column.applies(to: row)
            if !applies, values.contains(where: { column.isCollection || !$0.isNull }) {
                report("\(place) has a value, but the object is of class '\(column.table.storedClass(at: row).name)'.")
            }
            if column === column.table.classColumn, column.table.hierarchy?.id(for: values[0]) == nil {
                report("Object \(row) of '\(column.table.name)' is of class \(values[0]), which does not exist.")
            }
            for value in values {
                if applies, let fault = fault(in: value, of: column) { report("\(place) \(fault).") }
                guard value.target != nil else { continue }
                key.reset()
                key.append(value)
                links.add(key: key.bytes, row: row)
            }
        }
        checkInverse(of: column)
        if let tree = column.backlinks?.tree {
            compare(tree, with: links, called: "The reverse index of '\(column.qualifiedName)'") { _ in }
        }
    }

    /// Reports each link that the other side lacks.
    private mutating func checkInverse(of column: Column) {
        guard let inverse = column.inverse else { return }
        for row in column.table.rows {
            for target in column.unreturnedLinks(at: row) {
                report(
                    "'\(column.qualifiedName)' of object \(row) links to object \(target), but its inverse "
                        + "'\(inverse.qualifiedName)' does not link back.")
            }
        }
    }

    private mutating func fault(in value: Value, of column: Column) -> String? {
        guard let type = value.type else { return column.type.isOptional ? nil : "is nil, but is not optional" }
        guard type == column.type.value || column.type.value == .any else { return "holds a value of type \(type)" }
        guard let link = value.target else { return nil }
        guard let target = session.table(link.table), target.contains(link.key) else {
            return "links to object \(link.key) of '\(session.table(link.table)?.name ?? "?")', which does not exist"
        }
        guard
            column.target.map({ $0 === target && column.admitsClass(of: link.key) })
                ?? (!target.isEmbedded || target.isNestedCollection)
        else {
            return "links to an object of class '\(target.storedClass(at: link.key).name)'"
        }
        return target.isEmbedded && !owned.insert(link) ? "holds an embedded object that has another owner" : nil
    }

    // MARK: Indexes

    @_optimize(size)
    private mutating func check(_ index: Index, of table: Table) {
        var expected = Tally()
        var key = IndexKey()
        for row in table.rows {
            counter.advance()
            key.reset()
            for column in index.columns { key.append(column.anyValue(at: row)) }
            expected.add(key: key.bytes, row: row)
        }
        // Keys may be cut, so the rows under one key are told apart by their values.
        var twins: [Value]?
        compare(index.tree, with: expected, called: "The \(index.title)") { rows in
            guard index.schema.kind.isUnique, twins == nil else { return }
            var seen: Set<[Value]> = []
            twins = rows.lazy.map { row in index.columns.map { $0.anyValue(at: row) } }.first { values in
                (index.schema.kind == .primaryKey || !values.contains(.null)) && !seen.insert(values).inserted
            }
        }
        if let twins { report(index.duplicateError(twins).message) }
    }

    private mutating func check(_ text: TextIndex, of index: Index) {
        // No search uses an outdated index, and the next program to open the file replaces it.
        guard !text.isOutdated else { return }
        var expected = Tally()
        for row in index.columns[0].table.rows {
            counter.advance()
            text.forEachEntry(of: row) { expected.add(key: $0, row: $1, times: $2) }
        }
        compare(index.tree, with: expected, called: "The \(index.title)", skipping: TextIndex.isVersion) { _ in }
    }

    /// - Parameter isSkipped: Says which keys stand for no data.
    /// - Parameter visitShared: Given the rows of each key that has more than one.
    private mutating func compare(
        _ tree: IndexTree, with expected: Tally, called name: String,
        skipping isSkipped: (Bytes) -> Bool = { _ in false }, visitShared: ([RowKey]) -> Void
    ) {
        var found = Tally()
        var previous: [UInt8] = []
        var rows: [RowKey] = []
        tree.scan(from: Bytes(start: nil, count: 0), to: nil) { entry in
            if !isSkipped(entry.key) { found.add(key: entry.key, row: entry.row, times: entry.count) }
            if !previous.dropLast(IndexEntry.rowSize).elementsEqual(entry.key) {
                if rows.count > 1 { visitShared(rows) }
                rows.removeAll(keepingCapacity: true)
            }
            rows.append(entry.row)
            previous.replaceSubrange(previous.indices, with: entry.bytes)
            return true
        }
        if rows.count > 1 { visitShared(rows) }
        if let fault = tree.brokenInvariant() { report("\(name) \(fault).") }
        guard found != expected else { return }
        report("\(name) does not match the data: it has \(found.count) entries for \(expected.count) values.")
    }
}
