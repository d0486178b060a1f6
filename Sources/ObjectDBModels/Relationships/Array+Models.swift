// These take the place of `Array`'s own methods for arrays of models, and do the same. On a long to-many relationship
// they tell it of the edit, which it would otherwise have to copy and compare the whole array to find.

extension Array where Element: PersistentModel {
    /// Adds a model at the end. On a relationship it costs O(1), and does nothing if the model is there already.
    public mutating func append(_ newElement: Element) {
        if !add(CollectionOfOne(newElement), at: nil) {
            replaceSubrange(count..<count, with: CollectionOfOne(newElement))
        }
    }

    /// Adds models at the end. On a relationship it costs their number, and skips those that are there already.
    public mutating func append(contentsOf newElements: [Element]) {
        if !add(newElements, at: nil) { replaceSubrange(count..<count, with: newElements) }
    }

    /// Inserts a model at a position.
    public mutating func insert(_ newElement: Element, at i: Int) {
        if !(0...count).contains(i) || !add(CollectionOfOne(newElement), at: i) {
            replaceSubrange(i..<i, with: CollectionOfOne(newElement))
        }
    }

    /// Removes the model at a position, and returns it.
    @discardableResult
    public mutating func remove(at index: Int) -> Element {
        let removed = self[index]
        let isDone = editRelationship(adding: EmptyCollection()) { owner, property in
            owner.disconnect(removed, from: property)
            return true
        }
        if !isDone { removeSubrange(index..<index + 1) }
        return removed
    }

    /// Removes the first model, and returns it. The array must not be empty.
    @discardableResult
    public mutating func removeFirst() -> Element { remove(at: 0) }

    /// Removes the last model, and returns it. The array must not be empty.
    @discardableResult
    public mutating func removeLast() -> Element { remove(at: count - 1) }

    /// Removes the last model and returns it, if there is one.
    public mutating func popLast() -> Element? { isEmpty ? nil : remove(at: count - 1) }

    private mutating func add(_ models: some Collection<Element>, at position: Int?) -> Bool {
        editRelationship(adding: models) { owner, property in
            for model in models.lazy.map({ $0.canonical }) where !model.state.isDeleted {
                // Whether that moves it depends on where it is.
                if position != nil, owner.state.holds(model, in: property) { return false }
                owner.connect(model, by: property, at: (position, nil))
            }
            return true
        }
    }

    /// Makes an edit to the relationship that this array is, if it is one, and takes on the outcome.
    /// - Returns: False if the edit has yet to be made.
    private mutating func editRelationship(
        adding models: some Collection<Element>, _ edit: (AnyModel, Property) -> Bool
    )
        -> Bool
    {
        guard count >= ModelList.longLength,
            let loan = withUnsafeMutablePointer(to: &self, { LentList.find(at: UInt(bitPattern: $0)) })
        else { return false }
        return loan.owner.editLinks(to: models.map { $0 }) { owner in
            let state = owner._modelState
            state.refresh()
            guard state.slots[loan.property.slot].list?.isStorage(of: self) == true else { return false }
            // Letting go of the storage lets the list change it in place.
            self = []
            defer { self = state.list(of: loan.property).value() ?? [] }
            return edit(owner, loan.property)
        }
    }
}
