// These take the place of `Array`'s own methods for arrays of models, and do the same. On a long to-many relationship
// they tell it of the edit, which it would otherwise have to copy and compare the whole array to find.

extension Array where Element: PersistentModel {
    /// Adds a model at the end. On a relationship it costs O(1), and does nothing if the model is there already.
    public mutating func append(_ newElement: Element) {
        if !link([newElement], at: nil) {
            add(newElement, at: nil)
        }
    }

    /// Adds models at the end. On a relationship it costs their number, and skips those that are there already.
    public mutating func append(contentsOf newElements: [Element]) {
        if !link(newElements.map { $0 }, at: nil) { replaceSubrange(count..<count, with: newElements) }
    }

    /// Inserts a model at a position. On a relationship, one that is there already is not added twice.
    public mutating func insert(_ newElement: Element, at i: Int) {
        if !(0...count).contains(i) || !link([newElement], at: i) {
            replaceSubrange(i..<i, with: CollectionOfOne(newElement))
        }
    }

    /// Removes the model at a position, and returns it.
    @discardableResult
    public mutating func remove(at index: Int) -> Element {
        let removed = self[index]
        let isDone = editRelationship(adding: []) { owner, property, _ in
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

    private mutating func link(_ models: @autoclosure () -> [AnyModel], at position: Int?) -> Bool {
        editRelationship(adding: models()) { owner, property, models in
            for model in models {
                let state = model._modelState
                guard !state.standing.isDeleted else { continue }
                let target = state.survivor?.canonical ?? model
                // Whether that moves it depends on where it is.
                if position != nil, owner._modelState.holds(target, in: property) { return false }
                owner.connect(target, by: property, at: (position, nil))
            }
            return true
        }
    }

    /// Makes an edit to the relationship that this array is, if it is one, and takes on the outcome.
    /// - Returns: False if the edit has yet to be made.
    private mutating func editRelationship(
        adding models: @autoclosure () -> [AnyModel], _ edit: (AnyModel, Property, _ added: [AnyModel]) -> Bool
    ) -> Bool {
        guard count >= ModelList.longLength else { return false }
        return withUnsafeMutablePointer(to: &self) { array in
            guard let loan = LentList.find(at: UInt(bitPattern: array)) else { return false }
            let added = models()
            return loan.owner.editLinks(to: added) { owner in
                let state = owner._modelState
                state.refresh()
                guard let list = state.slots[loan.property.slot].list, list.takeBack(array) else { return false }
                defer { list.lend(to: array) }
                return edit(owner, loan.property, added)
            }
        }
    }
}
