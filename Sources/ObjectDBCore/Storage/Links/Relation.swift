/// A column of links, and the column that mirrors it from the other side, if there is one.
///
/// Changing links here keeps the two sides in agreement. A list holds each target once.
package struct Relation {
    private let column: Column
    private let inverse: Column?

    package init(_ column: Column, inverse: Column?) {
        self.column = column
        self.inverse = inverse
    }

    /// Makes a row's links `targets`, which must live and be distinct. A target with one owner leaves its former one.
    package func set(_ targets: [RowKey], at row: RowKey) throws(DatabaseError) {
        let old = column.links(at: row)
        guard old != targets else { return }
        try column.setLinks(targets, replacing: old, at: row)
        guard let inverse else { return }
        let before = Set(old)
        let after = Set(targets)
        for target in old where !after.contains(target) { try inverse.removeLink(to: row, at: target) }
        for target in targets where !before.contains(target) {
            if !inverse.type.isCollection, let owner = inverse.links(at: target).first, owner != row {
                try column.removeLink(to: target, at: owner)
            }
            try inverse.addLink(to: row, at: target)
        }
    }

    /// Gives the other side every link that it lacks, as it does when it is new to the schema.
    package func fillInverse() throws(DatabaseError) {
        guard let inverse else { return }
        for row in column.table.rows {
            for target in column.links(at: row) {
                guard inverse.type.isCollection || inverse.links(at: target).allSatisfy({ $0 == row }) else {
                    throw DatabaseError(
                        .migration,
                        "'\(inverse.qualifiedName)' holds one object, so it cannot become the inverse of "
                            + "'\(column.qualifiedName)', through which several objects link to the same one.")
                }
                try inverse.addLink(to: row, at: target)
            }
        }
    }
}
