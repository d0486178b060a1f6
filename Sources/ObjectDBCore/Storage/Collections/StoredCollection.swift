/// One row's list, set or map. Positions count elements, and callers keep them in range.
///
/// All three shapes are a sequence of values: a set's are sorted, and a map's alternate between a key and its value,
/// sorted by key. Reading or changing one element costs O(log n).
package struct StoredCollection {
    package let column: Column
    package let owner: RowKey

    package init(column: Column, owner: RowKey) {
        self.column = column
        self.owner = owner
    }

    /// False once the owner is deleted. The collection then reads as empty, and must not be changed.
    package var isValid: Bool { column.table.contains(owner) }

    package var count: Int { tree.count / stride }

    /// The element at `position`. For a map, that is the value.
    package subscript(position: Int) -> Value { tree[position * stride + stride - 1] }

    package var elements: [Value] { values(from: stride - 1) }

    /// The position of the first element equal to `value`.
    package func firstPosition(of value: Value) -> Int? {
        guard column.type.shape == .set else { return positions(limit: 1) { $0 == value }.first }
        return position(ofKey: value)
    }

    // MARK: Lists

    package func insert(_ value: Value, at position: Int) throws(DatabaseError) {
        try column.check(value)
        tree.insert(value, at: position)
        column.backlinks?.add(value, from: owner)
        record(.insert(position..<position + 1))
        column.didChange(owner)
    }

    package func append(_ value: Value) throws(DatabaseError) {
        try insert(value, at: count)
    }

    /// Replaces an element of a list, or the value at a position of a map.
    package func replace(at position: Int, with value: Value) throws(DatabaseError) {
        try column.check(value)
        let old = exchange(at: position, for: value)
        column.didChange(owner)
        if old != value { column.deleteOwnedTargets(of: [old]) }
    }

    /// Moves an element so that it ends up at `destination`.
    package func move(from source: Int, to destination: Int) {
        let tree = tree
        tree.insert(tree.remove(at: source), at: destination)
        record(.move(from: source, to: destination))
        column.didChange(owner)
    }

    // MARK: Sets

    /// Adds a member to a set, unless it has an equal one.
    package func insert(member: Value) throws(DatabaseError) {
        let place = search(for: member)
        if !place.isMatch { try insert(member, at: place.position) }
    }

    // MARK: Maps

    package var keys: [Value] { values(from: 0) }

    package func key(at position: Int) -> Value { tree[position * stride] }

    /// The position of a map's key or a set's member.
    package func position(ofKey key: Value) -> Int? {
        let place = search(for: key)
        return place.isMatch ? place.position : nil
    }

    package func value(forKey key: String) -> Value? {
        position(ofKey: .string(key)).map { self[$0] }
    }

    package func setValue(_ value: Value, forKey key: String) throws(DatabaseError) {
        try column.check(value)
        try column.checkSize(of: .string(key))
        let place = search(for: .string(key))
        if !place.isMatch {
            tree.insert(.string(key), at: 2 * place.position)
            tree.insert(.null, at: 2 * place.position + 1)
            record(.insert(place.position..<place.position + 1))
        }
        try replace(at: place.position, with: value)
    }

    // MARK: Removing

    /// Removes elements, and deletes the embedded objects among them.
    package func remove(_ positions: Range<Int>) {
        guard !positions.isEmpty else { return }
        var removed: [Value] = []
        if positions.count == count {
            removed = column.backlinks == nil ? [] : elements
            for value in removed { column.backlinks?.remove(value, from: owner) }
            tree.removeAll()
        } else {
            removed = positions.reversed().map(take(at:))
        }
        record(.remove(positions))
        column.didChange(owner)
        column.deleteOwnedTargets(of: removed)
    }

    /// Drops the `count` links to rows that are being deleted. A map keeps their keys.
    func removeLinks(count: Int, to leaving: RowSet) {
        for position in positions(limit: count, where: { $0.target.map(leaving.contains) == true }).reversed() {
            _ = column.type.shape == .map ? exchange(at: position, for: .null) : take(at: position)
            if column.type.shape != .map { record(.remove(position..<position + 1)) }
        }
        column.didChange(owner)
    }

    // MARK: The sequence underneath

    private var tree: CollectionTree { column.collections.tree(of: owner) }

    private var stride: Int { column.type.shape == .map ? 2 : 1 }

    private func values(from offset: Int) -> [Value] {
        var values: [Value] = []
        tree.visitLeaves { leaf in
            if values.isEmpty { values = leaf } else { values += leaf }
            return true
        }
        return stride == 1 ? values : Swift.stride(from: offset, to: values.count, by: stride).map { values[$0] }
    }

    func positions(limit: Int, where isWanted: (Value) -> Bool) -> [Int] {
        let stride = stride
        var positions: [Int] = []
        var index = 0
        tree.visitLeaves { leaf in
            for value in leaf where positions.count < limit {
                if index % stride == stride - 1, isWanted(value) { positions.append(index / stride) }
                index += 1
            }
            return positions.count < limit
        }
        return positions
    }

    private func search(for key: Value) -> (position: Int, isMatch: Bool) {
        let tree = tree
        var low = 0
        var high = tree.count / stride
        while low < high {
            let middle = (low + high) / 2
            let order = tree[middle * stride].compare(key)
            if order == 0 { return (middle, true) }
            if order < 0 { low = middle + 1 } else { high = middle }
        }
        return (low, false)
    }

    private func take(at position: Int) -> Value {
        if stride == 2 { _ = tree.remove(at: 2 * position) }
        let value = tree.remove(at: position * stride)
        column.backlinks?.remove(value, from: owner)
        return value
    }

    /// Replaces an element with its backlinks, and applies no delete rule.
    func exchange(at position: Int, for value: Value) -> Value {
        let index = position * stride + stride - 1
        let old = tree.remove(at: index)
        tree.insert(value, at: index)
        column.backlinks?.remove(old, from: owner)
        column.backlinks?.add(value, from: owner)
        record(.replace(position))
        return old
    }

    private func record(_ edit: CollectionEdit) {
        // No one can have seen the collection of a row that this write inserted.
        guard owner < column.table.counters.firstBufferedKey ?? .max else { return }
        let id = ChangeSet.CollectionID(column: column.id, owner: owner)
        column.collections.store.openWrite.level.changes.record(edit, of: id)
    }
}
