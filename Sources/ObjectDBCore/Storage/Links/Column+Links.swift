// One side of a relationship, in which a list holds each target once. `Relation` keeps the two sides in agreement.

extension Column {
    /// The rows that a live row links to, in order.
    package func links(at row: RowKey) -> [RowKey] {
        values(at: row).compactMap { $0.target?.key }
    }

    /// How many rows a live row links to, without listing them.
    package func linkCount(at row: RowKey) -> Int {
        type.isCollection ? collection(at: row).count : value(at: row).isNull ? 0 : 1
    }

    /// Whether a live row links to `key`, without a search of its list.
    package func hasLink(to key: RowKey, at row: RowKey) -> Bool {
        guard type.isCollection else { return value(at: row).target?.key == key }
        return backlinks?.contains(RowID(table: target?.id ?? 0, key: key), from: row) == true
    }

    /// The rows that link to `key`, in creation order.
    package func rows(linkingTo key: RowKey) -> [RowKey] {
        backlinks?.sources(of: RowID(table: target?.id ?? 0, key: key)).map(\.row) ?? []
    }

    package func end(ofListAt row: RowKey) -> ListEdit.End {
        let list = collection(at: row)
        return list.count == 0 ? .empty : ListEdit.End(count: list.count, last: list[list.count - 1].target?.key)
    }

    package func link(to key: RowKey) -> Value { .link(RowID(table: target?.id ?? 0, key: key)) }

    /// The target's column that is kept in agreement with this one, if there is one.
    package var inverse: Column? { schema.inverse.flatMap { target?.column(storedAs: $0) } }

    /// The rows that a live row links to, and whose inverse does not link back.
    package func unreturnedLinks(at row: RowKey) -> [RowKey] {
        var seen = Set(inverse?.rows(linkingTo: row) ?? [])
        return links(at: row).filter { seen.insert($0).inserted }
    }

    // MARK: Changing

    /// Edits a row's list, at a cost that follows the edit unless that reorders the list.
    /// - Parameter firstNewTarget: No list links yet to the rows from this one on, which spares looking for them.
    package func apply(_ edit: ListEdit, at row: RowKey, firstNewTarget: RowKey = .max) throws(DatabaseError) {
        guard !edit.isReordering else {
            let old = links(at: row)
            return try setLinks(edit.applied(to: old), replacing: old, at: row)
        }
        let list = collection(at: row)
        var position = edit.position(inListOf: list.count) { list[$0].target?.key }
        if list.count > 0 {
            // An addition that is there already moves to its new place.
            let leaving = edit.members.keys.filter { $0 < firstNewTarget && hasLink(to: $0, at: row) }
            for place in positions(of: leaving, at: row).reversed() {
                list.remove(place..<place + 1)
                if place < position { position -= 1 }
            }
        }
        for (offset, target) in edit.placed(where: { edit.members[$0] == true }).enumerated() {
            try list.insert(link(to: target), at: position + offset)
        }
    }

    /// Makes a row link to `key`, unless it does.
    package func addLink(to key: RowKey, at row: RowKey) throws(DatabaseError) {
        guard type.isCollection else { return try set(link(to: key), at: row) }
        if !hasLink(to: key, at: row) { try collection(at: row).append(link(to: key)) }
    }

    /// Ends a row's link to `key`, if it has one.
    package func removeLink(to key: RowKey, at row: RowKey) throws(DatabaseError) {
        guard hasLink(to: key, at: row) else { return }
        guard type.isCollection else { return try set(.null, at: row) }
        for position in positions(of: [key], at: row).prefix(1) { collection(at: row).remove(position..<position + 1) }
    }

    func setLinks(_ targets: [RowKey], replacing old: [RowKey], at row: RowKey) throws(DatabaseError) {
        guard type.isCollection else { return try set(targets.first.map(link(to:)) ?? .null, at: row) }
        // Only the stretch between the unchanged ends is rewritten.
        let head = zip(old, targets).prefix { $0 == $1 }.count
        let tail = zip(old[head...].reversed(), targets[head...].reversed()).prefix { $0 == $1 }.count
        let list = collection(at: row)
        list.remove(head..<old.count - tail)
        for position in head..<targets.count - tail { try list.insert(link(to: targets[position]), at: position) }
    }

    /// Where a list has targets that it is known to hold, in ascending order.
    ///
    /// Most lists are in the order that their targets were made in, so a binary search comes before reading all of it.
    private func positions(of targets: [RowKey], at row: RowKey) -> [Int] {
        let list = collection(at: row)
        var positions: [Int] = []
        for target in targets where targets.count <= list.count / 16 {
            let guess = (0..<list.count).partitionPoint { list[$0].target?.key ?? 0 < target }
            guard
                let found = [guess, 0, list.count - 1].first(where: {
                    $0 < list.count && list[$0].target?.key == target
                })
            else { break }
            positions.append(found)
        }
        guard positions.count < targets.count else { return positions.sorted() }
        let wanted = Set(targets)
        return list.positions(limit: wanted.count) { $0.target.map { wanted.contains($0.key) } == true }
    }
}
