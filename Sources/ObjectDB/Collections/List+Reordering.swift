import ObjectDBCore

extension List {
    /// Lends the standard `sort` and `partition` a copy of the elements, and then moves the real ones to match.
    ///
    /// They would otherwise assign elements over each other, which deletes the embedded objects and nested collections
    /// that have yet to be placed. A list that is unmanaged, or holds plain values, declines.
    /// - Throws: What `body` throws. The list is then unchanged.
    public func withContiguousMutableStorageIfAvailable<Result>(
        _ body: (inout UnsafeMutableBufferPointer<Element>) throws -> Result
    ) rethrows -> Result? {
        guard let managed, managed.stored?.column.type.canHoldLinks == true else { return nil }
        var elements = Array(self)
        let result = try elements.withUnsafeMutableBufferPointer(body)
        managed.edit { list, _ in rearrange(as: elements, from: list.elements, in: managed.realm) }
        return result
    }

    /// Swaps into place each element that links to something in `stored`, and only then assigns the others.
    private func rearrange(as elements: [Element], from stored: [Value], in realm: RealmInstance) {
        var stored = stored
        var unplaced = Dictionary(zip(stored, stored.indices)) { first, _ in first }
        var others: [Int] = []
        for (position, element) in elements.enumerated() {
            let datum = element._datum
            guard let link = datum.managed?.owner.map(Value.link) ?? realm.storedValue(of: datum),
                link.target != nil, let source = unplaced.removeValue(forKey: link)
            else {
                others.append(position)
                continue
            }
            guard source != position else { continue }
            if unplaced[stored[position]] == position { unplaced[stored[position]] = source }
            stored.swapAt(position, source)
            swapAt(position, source)
        }
        for position in others { replace(index: position, object: elements[position]) }
    }
}
