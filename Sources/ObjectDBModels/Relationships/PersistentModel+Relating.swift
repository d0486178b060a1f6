// Edits to both sides of a relationship at once. Each records the edit that undoes it.

extension PersistentModel {
    /// Makes a relationship hold `models`, each once and none that is deleted, and makes its inverse agree.
    /// - Parameter base: The list that `models` were made from, if they were. What has changed since then stays so.
    func relate(_ property: Property, to models: [AnyModel], from base: [AnyModel]? = nil) {
        editLinks(to: models) { owner in
            var wanted = models.map { $0.canonical }.filter { !$0.state.isDeleted }
            if let base, case let now = owner._modelState.targets(of: property), !now.elementsEqual(base, by: ===) {
                let (before, present) = (base.identities, now.identities)
                wanted.removeAll { before.contains(ObjectIdentifier($0)) && !present.contains(ObjectIdentifier($0)) }
                wanted += now.filter { !before.contains(ObjectIdentifier($0)) }
            }
            if property.isToMany {
                owner.replaceList(property, with: wanted)
            } else if let target = wanted.first {
                owner.connect(target, by: property)
            } else if let old = owner.state.target(of: property) {
                owner.disconnect(old, from: property)
            }
            return true
        }
    }

    /// Runs `edit` on the instance that stands for this object, under its lock.
    ///
    /// Related objects share a context, so if this one or any of `targets` has a context, it first gets them all.
    /// - Returns: What `edit` does, which is whether it was made.
    @discardableResult
    func editLinks(to targets: [AnyModel], _ edit: (AnyModel) -> Bool) -> Bool {
        _modelState.type.resolve()
        let state = _modelState
        guard let view = state.commonView(with: targets) else { return state.locked { edit(canonical) } }
        view.lock.lock()
        defer { view.lock.unlock() }
        view.followOwnSaves()
        if state.isOutside(view) { view.insert(self) }
        for target in targets where target._modelState.isOutside(view) { view.insert(target) }
        return edit(canonical)
    }

    /// Links to `target`, and takes it from a former owner. A side that has the link already stays as it is.
    /// - Parameter positions: Where it goes in this side's list, and this object in the other's. Nil for the end.
    func connect(_ target: AnyModel, by property: Property, at positions: (Int?, Int?) = (nil, nil)) {
        let (state, other) = (_modelState, target._modelState)
        let inverse = state.isDeleted ? nil : inverse(of: property, in: target)
        if !property.isToMany, let old = state.target(of: property), old !== target { disconnect(old, from: property) }
        if let inverse, !inverse.isToMany, let former = other.target(of: inverse), former !== self {
            target.disconnect(former, from: inverse)
        }
        // Each side's answer depends on the other, so both are asked before either changes.
        let isHeld = state.holds(target, in: property)
        let lacking = inverse.flatMap { other.holds(self, in: $0) ? nil : $0 }
        guard !isHeld || lacking != nil else { return }
        if state.view?.isRecordingUndo == true { recordUndo(with: target) { $0.disconnect($1, from: property) } }
        if !isHeld { attach(target, to: property, at: positions.0) }
        if let lacking { target.attach(self, to: lacking, at: positions.1) }
    }

    /// - Parameter notesPosition: False if undo gets this side's order from elsewhere, which spares a search.
    func disconnect(_ target: AnyModel, from property: Property, notesPosition: Bool = true) {
        let (state, other) = (_modelState, target._modelState)
        guard state.holds(target, in: property) else { return }
        let inverse = inverse(of: property, in: target).flatMap { other.holds(self, in: $0) ? $0 : nil }
        if state.view?.isRecordingUndo == true {
            let positions = (
                notesPosition ? position(of: target, in: property) : nil,
                inverse.flatMap { target.position(of: self, in: $0) }
            )
            recordUndo(with: target) { $0.connect($1, by: property, at: positions) }
        }
        detach(target, from: property)
        if let inverse { target.detach(self, from: inverse) }
    }

    func position(of target: AnyModel, in property: Property) -> Int? {
        property.isToMany ? _modelState.list(of: property).index(of: target) : nil
    }

    /// Records an edit, which is left out if the object is no longer in the context by then.
    func recordUndo(_ edit: @escaping (AnyModel) -> Void) {
        _modelState.view?.recordUndo { view in if view.has(self) { edit(self.canonical) } }
    }

    private func recordUndo(with target: AnyModel, _ edit: @escaping (AnyModel, AnyModel) -> Void) {
        _modelState.view?.recordUndo { view in
            if view.has(self), view.has(target) { edit(self.canonical, target.canonical) }
        }
    }

    /// The property of `target` that has to change with this one. An object that is its own friend has one link.
    private func inverse(of property: Property, in target: AnyModel) -> Property? {
        property.inverse === property && target === self ? nil : property.inverse
    }

    private func replaceList(_ toMany: Property, with models: [AnyModel]) {
        let old = _modelState.targets(of: toMany)
        let shared = zip(old, models).prefix { $0 === $1 }.count
        if shared < old.count {
            let wanted = models.identities
            let leaving = old[shared...].filter { !wanted.contains(ObjectIdentifier($0)) }
            if !leaving.isEmpty { recordUndo { $0.arrange(toMany, as: old) } }
            for target in leaving.reversed() { disconnect(target, from: toMany, notesPosition: false) }
        }
        for target in models[shared...] { connect(target, by: toMany) }
        if shared < old.count { arrange(toMany, as: models) }
    }
}

extension _ModelState {
    /// The view that this object and `targets` are to share: a context's if there is one. Nil for a deleted object.
    fileprivate func commonView(with targets: [AnyModel]) -> StoreView? {
        guard var best = locked({ standing.isDeleted ? nil : (view: standing.view, claim: standing.view?.claim ?? -1) })
        else { return nil }
        for target in targets where best.claim < StoreView.strongestClaim {
            let state = target._modelState
            state.locked {
                guard !state.standing.isDeleted, let view = state.standing.view, view.claim > best.claim else { return }
                best = (view, view.claim)
            }
        }
        return best.view
    }

    /// Whether the object lives, and has yet to join a view.
    fileprivate func isOutside(_ view: StoreView) -> Bool {
        locked {
            standing.refresh()
            return standing.view !== view && !standing.isDeleted
        }
    }
}

extension [AnyModel] {
    /// Those of the instances that stand for these objects.
    var identities: Set<ObjectIdentifier> { Set(map { ObjectIdentifier($0.canonical) }) }
}
