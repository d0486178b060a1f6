import ObjectDBCore

// What `@Model` makes the accessors of a stored property call.

extension _ModelState {
    /// The getter of a stored property.
    ///
    /// The commonest types are told apart where the class is compiled, which spares their accessors all generic code.
    @inlinable @inline(__always)
    public func value<T>(at slot: Int) -> T {
        if T.self == Int.self, let value = plainInt(at: slot) { return unsafeBitCast(value, to: T.self) }
        if T.self == Bool.self, let value = plainBool(at: slot) { return unsafeBitCast(value, to: T.self) }
        if T.self == Double.self, let value = plainDouble(at: slot) { return unsafeBitCast(value, to: T.self) }
        if T.self == String.self, let value = plainString(at: slot) { return unsafeBitCast(value, to: T.self) }
        return anyValue(at: slot)
    }

    /// The setter of a stored property.
    @inlinable @inline(__always)
    public func set<T>(_ value: T, at slot: Int, of model: some PersistentModel) {
        if T.self == Int.self, setPlain(unsafeBitCast(value, to: Int.self), at: slot) { return }
        if T.self == Bool.self, setPlain(unsafeBitCast(value, to: Bool.self), at: slot) { return }
        if T.self == Double.self, setPlain(unsafeBitCast(value, to: Double.self), at: slot) { return }
        if T.self == String.self, setPlain(unsafeBitCast(value, to: String.self), at: slot) { return }
        setAny(value, at: slot, of: model)
    }

    @usableFromInline
    func anyValue<T>(at slot: Int) -> T {
        locked {
            standing.beginUse()
            if let survivor { return survivor._modelState.anyValue(at: slot) }
            didRead(slot)
            let property = type.properties[slot]
            guard let value: T = property.isRelationship ? related(by: property) : attribute(property) else {
                let remedy = isDeleted ? "Check isDeleted first." : "Set it first, or make it optional."
                trap("'\(property.qualifiedName)' was read while it has no value. \(remedy)")
            }
            return value
        }
    }

    @usableFromInline
    func setAny<T>(_ value: T, at slot: Int, of model: some PersistentModel) {
        let property = type.properties[slot]
        if property.isRelationship { return model.relate(property, to: property.models(in: value)) }
        let contents = property.contents(holding: value)
        let isDone = locked {
            guard phase == .unmanaged, signals == nil else { return false }
            slots[slot] = contents
            return true
        }
        if !isDone { model.change(property, to: contents) }
    }

    /// Takes the value that a property is declared with.
    public func setDefault<T>(_ value: T, at slot: Int) {
        let property = type.properties[slot]
        guard property.isRelationship else {
            slots[slot] = property.contents(holding: value)
            return
        }
        setDefault(property.models(in: value), in: property)
    }

    func setDefault(_ models: [AnyModel], in property: Property) {
        guard !models.isEmpty else { return }
        type.resolve()
        hold(models, in: property)
        needsRelinking = true
    }

    private func related<T>(by property: Property) -> T? {
        type.resolve()
        guard !property.isToMany else { return list(of: property).value() }
        // A required target can be lost to a deletion, a rollback or a migration.
        let target =
            target(of: property)
            ?? (property.isRequiredToOne && phase != .unmanaged
                ? property.target.makeMissing() : nil)
        return property.linkCodec.flatMap { unsafeDowncast($0, to: LinkCodec<T>.self).value(target) }
    }

    @inline(__always)
    private func attribute<T>(_ property: Property) -> T? {
        switch contents(of: property) {
        case .value(let stored):
            // An optional ephemeral attribute that was never set has no codec.
            guard let codec = property.codec else { return Any?.none as? T }
            guard let value = try? unsafeDowncast(codec, to: Codec<T>.self).decode(stored) else {
                return decodeOutdated(stored, of: property)
            }
            if codec.kind == .encoded { slots[property.slot] = .object(value) }
            return value
        case .object(let object): return object as? T
        default: return nil
        }
    }

    private func decodeOutdated<T>(_ stored: Value, of property: Property) -> T? {
        do {
            let value = try property.read(stored) as? T
            if let value, property.codec?.kind == .encoded { slots[property.slot] = .object(value) }
            return value
        } catch {
            // Opening checks every value, but a stage runs before that, and other programs may write after it.
            let standIn = property.owner.makeDefault(at: property.slot) ?? property.codec?.emptyValue
            guard let session = view?.session, view?.isMigrating == true,
                let value = standIn.flatMap({ try? property.read($0) }) as? T
            else { trap("\(error)") }
            session.fail(with: DatabaseError(.migration, "\(error)"))
            return value
        }
    }
}

extension PersistentModel {
    /// Changes an attribute, and tells observers and the context, unless it has that value already.
    func change(_ attribute: Property, to contents: Slot) {
        let signal: Signals.Signal? = _modelState.locked {
            let state = state
            state.beginUse()
            guard !state.has(contents, in: attribute) else { return nil }
            if let signal = state.signals?.signal(for: attribute.slot) { return signal }
            canonical.store(contents, in: attribute)
            return nil
        }
        // Observers hear of it beforehand, as they do from `@Observable`.
        signal?.send { _modelState.locked { canonical.store(contents, in: attribute) } }
    }

    private func store(_ contents: Slot, in attribute: Property) {
        let state = _modelState
        state.refresh()
        if !attribute.isEphemeral, let view = state.view, view.isRecordingUndo {
            let before = state.contents(of: attribute)
            if case .unloaded = before {} else { view.recordUndo { _ in self.change(attribute, to: before) } }
        }
        state.slots[attribute.slot] = contents
        if !attribute.isEphemeral { state.view?.didChange(attribute, of: self) }
    }
}

extension _ModelState {
    /// Whether an attribute is known to hold what `new` does.
    fileprivate func has(_ new: Slot, in attribute: Property) -> Bool {
        guard let codec = attribute.codec else { return false }
        switch (contents(of: attribute), new) {
        case (.value(let old), .value(let new)): return old.isIdentical(to: new)
        case (_, .object(let object)):
            // The object in the slot may be of a class, and have been changed in place. So the row decides.
            guard hasRow, !hasChanged(attribute), let stored = view?.storedValue(of: attribute, at: key),
                let old = try? codec.decode(any: stored), codec.isEquivalent(object, to: old)
            else { return false }
            slots[attribute.slot] = new
            return true
        default: return false
        }
    }
}
