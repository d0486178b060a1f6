import ObjectDBCore

// One side of a relationship. In a context it is what is stored, with the unsaved changes laid over it.
//
// Every edit is recorded on both sides. So the sides can disagree only over a link that someone else has saved, to an
// object whose to-one this context has pointed elsewhere. That link is hidden, and the save ends it.

extension _ModelState {
    func targets(of property: Property) -> [AnyModel] {
        let targets = property.isToMany ? list(of: property).models : target(of: property).map { [$0] } ?? []
        view?.work.links += targets.count
        return targets
    }

    func target(of toOne: Property) -> AnyModel? {
        refresh()
        if case .model(let held) = slots[toOne.slot] {
            return isDetached || shows(held.state, in: toOne) ? held.canonical : nil
        }
        guard let view, let key = slots[toOne.slot].targetKey,
            let found = view.read({ view.target(of: toOne, at: key) }), shows(found.state, in: toOne)
        else { return nil }
        if toOne.retainsTargets, found._modelState.view === view { slots[toOne.slot] = .model(found) }
        return found
    }

    /// - Complexity: O(n) the first time, in which no attribute of the objects is read, and O(1) from then on.
    func list(of toMany: Property) -> ModelList {
        refresh()
        if let list = slots[toMany.slot].list {
            if !toMany.retainsTargets, !isDetached { view?.context?.recentLists.keep(list) }
            return list
        }
        let list = ModelList.make(of: toMany.target.type)
        if let view, !isDetached { view.read { load(list, of: toMany, from: view) } }
        keep(list, as: toMany)
        return list
    }

    /// Whether the relationship links to `target`, which it tells without loading any other.
    func holds(_ target: AnyModel, in property: Property) -> Bool {
        refresh()
        guard let view, !isDetached else {
            return property.isToMany
                ? slots[property.slot].list?.contains(target) == true : self.target(of: property) === target
        }
        let other = target._modelState
        guard let linked = view.key(of: other), !other.disowns(self, in: property.inverse) else { return false }
        guard property.isToMany else { return slots[property.slot].targetKey == linked }
        if let isMember = listEdits[property.slot]?.members[linked] { return isMember }
        return hasRow && linked.unsavedNumber == nil && view.read { view[type][property].hasLink(to: linked, at: key) }
    }

    /// Gives a detached object these links, in place of those it has.
    func hold(_ targets: [AnyModel], in property: Property) {
        guard let first = targets.first else {
            slots[property.slot] = type.blankSlots[property.slot]
            return
        }
        guard property.isToMany else {
            slots[property.slot] = .model(first)
            return
        }
        let list = ModelList.make(of: property.target.type)
        for target in targets where !list.contains(target) { list.insert(target) }
        slots[property.slot] = .list(list)
    }

    /// Empties every relationship's slot, and tells no one.
    func dropLinks() {
        type.relationships.borrowEach { property, _ in
            slots[property.slot] = property.isToMany ? .unloaded : .value(.null)
        }
    }

    /// Drops the objects that a relationship has loaded, and keeps its unsaved changes.
    func unload(_ property: Property) {
        var key = slots[property.slot].targetKey
        switch slots[property.slot] {
        case .model(let held): key = view?.key(of: held.state)
        case .recentList(let reference): if let list = reference.list { view?.context?.recentLists.drop(list) }
        default: break
        }
        slots[property.slot] = key.map(Slot.link) ?? type.blankSlots[property.slot]
    }

    private func load(_ list: ModelList, of toMany: Property, from view: StoreView) {
        let stored = hasRow ? view[type][toMany].links(at: key) : []
        for key in listEdits[toMany.slot]?.applied(to: stored) ?? stored {
            view.work.links += 1
            if let target = view.target(of: toMany, at: key), shows(target._modelState, in: toMany) {
                list.insert(target)
            }
        }
    }

    fileprivate func keep(_ list: ModelList, as toMany: Property) {
        let isLong = list.count >= ModelList.longLength
        if isLong { view?.hasLongLists = true }
        guard let view, !isDetached, !toMany.retainsTargets else {
            slots[toMany.slot] = .list(list)
            return
        }
        unload(toMany)
        guard isLong else { return }
        if let context = view.context {
            context.recentLists.keep(list)
            slots[toMany.slot] = .recentList(WeakList(list))
        } else if !list.models.contains(where: { $0._modelState === self }) {
            // One such list alone makes no cycle.
            if let (holder, property) = view.estate.listHolder, let state = holder.object as? _ModelState,
                state.view === view
            {
                state.unload(property)
            }
            view.estate.listHolder = (LightReference(self), toMany)
            slots[toMany.slot] = .list(list)
        }
    }

    private func shows(_ target: _ModelState, in property: Property) -> Bool {
        // Under a deny rule the links to a deleted object stay, for the save to find.
        (!target.isDeleted || target.hasRow && property.inverse?.deleteRule == .deny)
            && !target.disowns(self, in: property.inverse)
    }

    /// Whether an unsaved change has made a to-one lead somewhere other than to `holder`.
    private func disowns(_ holder: _ModelState, in inverse: Property?) -> Bool {
        guard let inverse, !inverse.isToMany, hasChanged(inverse) else { return false }
        return slots[inverse.slot].targetKey != holder.key
    }

    // MARK: Recording

    fileprivate func storedEnd(of toMany: Property, in view: StoreView) -> ListEdit.End {
        hasRow ? view.read { view[type][toMany].end(ofListAt: key) } : .empty
    }

    @inline(__always)
    fileprivate func edit(_ toMany: Property, in view: StoreView, _ change: (inout ListEdit) -> Void) {
        change(&listEdits[toMany.slot, default: ListEdit(of: storedEnd(of: toMany, in: view))])
    }

    /// Records the order of a whole list, as it is or as it is to be.
    fileprivate func recordOrder(_ models: [AnyModel], of toMany: Property, in view: StoreView) {
        let end = storedEnd(of: toMany, in: view)
        edit(toMany, in: view) { $0.arrange(models.compactMap { view.key(of: $0.state) }, over: end) }
    }

    fileprivate func record(_ target: RowKey, at position: Int?, in toMany: Property, of view: StoreView) {
        // What others have added since the last edit is shown after it, and this one has to go after that.
        let isOvertaken =
            view.pending.hasBeenOvertaken
            && listEdits[toMany.slot].map { $0.base != storedEnd(of: toMany, in: view) } == true
        let next = position.flatMap { list(of: toMany).key(at: $0) }
        if isOvertaken || next != nil && listEdits[toMany.slot]?.isReordering != true {
            recordOrder(targets(of: toMany), of: toMany, in: view)
        }
        edit(toMany, in: view) { if let next { $0.insert(target, before: next) } else { $0.append(target) } }
    }
}

extension PersistentModel {
    /// Adds a link that this side lacks. A to-one lets go of its former target.
    /// - Parameter position: Nil for the end.
    func attach(_ target: AnyModel, to property: Property, at position: Int? = nil) {
        let state = _modelState
        guard let view = state.view, !state.isDetached else {
            if property.isToMany {
                state.list(of: property).insert(target, at: position)
            } else {
                state.slots[property.slot] = .model(target)
            }
            return state.signal(CollectionOfOne(property), after: state.lock)
        }
        let key = target._modelState.key
        if property.isToMany {
            state.record(key, at: position, in: property, of: view)
            state.slots[property.slot].list?.insert(target, at: position)
        } else {
            state.slots[property.slot] = property.retainsTargets ? .model(target) : .link(to: key)
        }
        view.didChange(property, of: self, linkTo: key)
    }

    /// Ends a link that this side has.
    func detach(_ target: AnyModel, from property: Property) {
        let state = _modelState
        let other = target.state
        if property.isToMany {
            state.slots[property.slot].list?.remove(target)
        } else {
            state.slots[property.slot] = .value(.null)
        }
        guard let view = state.view, let key = view.key(of: other) else {
            return state.signal(CollectionOfOne(property), after: state.lock)
        }
        if property.isToMany { state.edit(property, in: view) { $0.remove(key) } }
        view.didChange(property, of: self, linkTo: key)
    }

    /// Puts the objects of a to-many in the order that `order` has them in. Any that it lacks come last.
    func arrange(_ toMany: Property, as order: [AnyModel]) {
        let state = _modelState
        let old = state.targets(of: toMany)
        guard !old.elementsEqual(order, by: ===) else { return }
        var unplaced = old.identities
        let new = (order + old).filter { unplaced.remove(ObjectIdentifier($0)) != nil }
        guard !old.elementsEqual(new, by: ===) else { return }
        let list = ModelList.make(of: toMany.target.type)
        for model in new { list.insert(model) }
        state.keep(list, as: toMany)
        guard let view = state.view, !state.isDetached else {
            return state.signal(CollectionOfOne(toMany), after: state.lock)
        }
        recordUndo { $0.arrange(toMany, as: old) }
        state.recordOrder(new, of: toMany, in: view)
        view.didChange(toMany, of: self)
    }
}
