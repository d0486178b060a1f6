import ObjectDBCore

extension StoreView {
    /// The class of the object for a live row of `type`: the row's own, or the nearest superclass that the store has.
    @inline(__always)
    func exactClass(of type: _ModelClass, at row: RowKey, in binding: Binding) -> _ModelClass {
        guard binding.classPosition != nil else { return type }
        let found = modelClass(for: binding.table.storedClass(at: row)) ?? type.root ?? type
        // Damage makes a row read as one of the root.
        return found.isKind(of: type) ? found : type
    }

    /// Nil for the root, and for a subclass that has no other superclass in the store.
    private func modelClass(for storedClass: StoredClass) -> _ModelClass? {
        guard !storedClass.isRoot else { return nil }
        if let known = classesByID[storedClass.id] { return known }
        let own = store.subclasses.first { $0.name == storedClass.storedName }
        let found = own ?? storedClass.superclass.flatMap(modelClass)
        classesByID[storedClass.id] = found
        return found
    }
}
