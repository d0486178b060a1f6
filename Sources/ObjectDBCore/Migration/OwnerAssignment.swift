/// Leaves every embedded object with exactly one owner: those with several are copied, and those with none deleted.
///
/// It walks down from the objects that are not embedded. The first link to an object claims it, and each later one
/// gets a copy.
final class OwnerAssignment {
    /// The walk keeps its own stack, so that deep nesting cannot overflow the thread's.
    private enum Step {
        case enter(Table, RowKey)
        case follow(Column, RowKey)
        case leave(RowID)
    }

    private let session: Session
    /// The classes that are about to become embedded.
    private let embedding: Set<SchemaID>
    private let embedded: Set<SchemaID>
    private var claimed: RowSet = RowSet()
    private var path: Set<RowID> = []
    private var steps: [Step] = []

    init(in session: Session, embedding: [Table]) {
        self.session = session
        self.embedding = Set(embedding.map(\.id))
        embedded = self.embedding.union(session.tables.filter(\.isEmbedded).map(\.id))
    }

    func run(meter: ProgressMeter) throws(DatabaseError) {
        for table in session.tables where !embedded.contains(table.id) {
            let columns = table.columns.filter(canOwn)
            guard !columns.isEmpty else { continue }
            try meter.visitRows(of: table) { row throws(DatabaseError) in
                steps += columns.map { .follow($0, row) }
                try walk()
            }
        }
        var orphans: [RowID] = []
        for table in session.tables where embedded.contains(table.id) {
            orphans += table.rows.lazy.map { RowID(table: table.id, key: $0) }.filter { !self.claimed.contains($0) }
        }
        session.catalog.deleteOrphans(orphans)
    }

    private func canOwn(_ column: Column) -> Bool {
        column.type.canHoldLinks && column.target.map { embedded.contains($0.id) } != false
    }

    private func walk() throws(DatabaseError) {
        while let step = steps.popLast() {
            switch step {
            case .leave(let row): path.remove(row)
            case .enter(let table, let row):
                path.insert(RowID(table: table.id, key: row))
                steps.append(.leave(RowID(table: table.id, key: row)))
                steps += table.columns.filter(canOwn).map { .follow($0, row) }
            case .follow(let column, let row): try claimTargets(of: column, at: row)
            }
        }
    }

    private func claimTargets(of column: Column, at row: RowKey) throws(DatabaseError) {
        for (position, value) in column.values(at: row).enumerated() {
            guard var target = value.target, embedded.contains(target.table),
                let table = session.table(target.table)
            else { continue }
            try check(linkTo: target, of: table, from: column)
            if !claimed.insert(target) {
                target.key = try copy(target.key, of: table)
                claimed.insert(target)
                if column.type.isCollection {
                    _ = column.collection(at: row).exchange(at: position, for: .link(target))
                } else {
                    column.replace(value, with: .link(target), at: row)
                }
            }
            steps.append(.enter(table, target.key))
        }
    }

    private func check(linkTo target: RowID, of table: Table, from column: Column) throws(DatabaseError) {
        let obstacle: String
        if path.contains(target) {
            obstacle = "an object would contain itself, through '\(column.qualifiedName)'"
        } else if embedding.contains(table.id), column.type.value == .any || column.type.shape == .set {
            obstacle = "'\(column.qualifiedName)' links to one of its objects, and is of type \(column.type)"
        } else {
            return
        }
        throw DatabaseError(
            .migration, "Class '\(table.name)' cannot become embedded: \(obstacle). Remove the link in the migration.")
    }

    /// The copy shares what the original owns, until the walk reaches it.
    private func copy(_ row: RowKey, of table: Table) throws(DatabaseError) -> RowKey {
        let copy = try table.insert(table.columns.map { $0.type.isCollection ? .null : $0.anyValue(at: row) })
        for column in table.columns where column.type.isCollection {
            try column.replaceElements(at: copy, with: column.values(at: row), keys: column.collection(at: row).keys)
        }
        return copy
    }
}
