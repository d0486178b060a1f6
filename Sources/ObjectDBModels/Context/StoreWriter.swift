import ObjectDBCore

/// Carries one save's changes to one store. The objects do not change until the write has committed.
final class StoreWriter {
    let view: StoreView
    let models: [AnyModel]
    private let states: [_ModelState]
    /// The identifiers that inserted objects take on, because a unique constraint merged them into stored ones.
    private var merged: [ObjectIdentifier: ObjectIdValue] = [:]
    private var leaving: RowSet = RowSet()

    init(_ view: StoreView, models: [AnyModel]) {
        self.view = view
        self.models = models
        states = models.map { $0.state }
    }

    var hasMerged: Bool { !merged.isEmpty }

    /// Whether the engine may have changed objects that the context did not: by a merge, or through links that others
    /// have saved meanwhile. What it did is then known only from the journal.
    var mayReachOthers: Bool { hasMerged || view.epoch != view.epochOfLastSave }

    /// Makes the changes in the open write. Edits to an object that someone else has deleted go with it.
    func apply() throws {
        // Each pass over a big save misses the cache for every object, so there are as few as can be.
        var deleted: [RowID] = []
        var edited: [_ModelState] = []
        var inserted: [_ModelState] = []
        var related: [_ModelState] = []
        for state in states where !state.hasRow || view[state.type].table.contains(state.row) {
            if state.phase == .deleted { deleted.append(view[state.type].id(of: state.row)) }
            if state.phase == .stored { edited.append(state) }
            if state.phase == .inserted {
                state.row = RowID.missingKey
                inserted.append(state)
            }
            if !state.type.relationships.isEmpty { related.append(state) }
        }
        for row in deleted { leaving.insert(row) }
        for state in edited { try update(state) }
        // A constraint on a link can be checked only once the target has a row.
        for state in inserted where !state.type.hasUniqueLinks { try insert(state) }
        try insertWithUniqueLinks(related.filter { $0.type.hasUniqueLinks })
        if hasMerged { try linkAfterMerging(related) } else { try link(related) }
        view.session.catalog.delete(deleted)
        for state in related where state.phase != .deleted { try checkCounts(of: state) }
    }

    func commit() throws {
        try view.follow {
            if mayReachOthers { try view.session.commit() } else { try view.registry.commitQuietly(view.session) }
        }
    }

    /// Makes the objects those of the store, once it has the changes.
    func finish(noting saved: inout [ModelContext.NotificationKey: [PersistentIdentifier]]) {
        if mayReachOthers || states.contains(where: { $0.phase == .deleted }) { view.epoch += 1 }
        view.epochOfLastSave = view.epoch
        var inserted: [PersistentIdentifier] = []
        var updated: [PersistentIdentifier] = []
        var deleted: [PersistentIdentifier] = []
        var newcomers: [(row: RowID, model: AnyModel)] = []
        for (model, state) in zip(models, states) {
            let key: ModelContext.NotificationKey
            if state.phase == .deleted {
                key = .deletedIdentifiers
                state.leave()
            } else if state.phase == .inserted {
                key = hasMerged && merged[ObjectIdentifier(state)] != nil ? .updatedIdentifiers : .insertedIdentifiers
                if let row = settle(state) { newcomers.append((row, model)) }
                // A later insert may have been merged into this one, and must find it.
                if hasMerged, let (row, model) = newcomers.popLast() { view.registry.insert(model, at: row) }
            } else {
                key = .updatedIdentifiers
                state.changes = [:]
            }
            if state.hasRow {
                for property in state.type.relationships where !property.retainsTargets {
                    state.slots[property.slot] = .unloaded
                }
            }
            let id = PersistentIdentifier(entityName: state.type.name, value: state.identifier)
            switch key {
            case .insertedIdentifiers: inserted.append(id)
            case .updatedIdentifiers: updated.append(id)
            case .deletedIdentifiers: deleted.append(id)
            }
        }
        view.registry.insert(newcomers)
        saved.merge(
            [.insertedIdentifiers: inserted, .updatedIdentifiers: updated, .deletedIdentifiers: deleted],
            uniquingKeysWith: +)
    }

    /// Makes an inserted object a stored one. Returns its row, or nil if it gave way to the instance that has that row.
    private func settle(_ state: _ModelState) -> RowID? {
        let id = view[state.type].id(of: state.row)
        if hasMerged, let identifier = merged[ObjectIdentifier(state)] {
            state.identifier = identifier
            if let survivor = view.registry[id] {
                state.leave()
                state.survivor = survivor
                state.signalAll()
                return nil
            }
        }
        // Its links may have lost targets that others deleted, so they are read again.
        (state.phase, state.epoch) = (.stored, hasMerged || state.epoch != view.epoch ? -1 : view.epoch)
        return id
    }

    // MARK: Rows

    private func update(_ state: _ModelState) throws {
        let binding = view[state.type]
        for property in state.type.attributes where state.changes[property.slot] != nil {
            try binding.columns[property.slot]?.set(property.storedValue(of: state.slots[property.slot]), at: state.row)
        }
    }

    private func insert(_ state: _ModelState) throws {
        let binding = view[state.type]
        var values: [Value] = Array(repeating: .null, count: binding.table.columns.count)
        values[binding.identifierPosition] = .objectId(state.identifier)
        try state.type.attributes.borrowEach { property, _ in
            values[binding.positions[property.slot]] = try property.storedValue(of: state.slots[property.slot])
        }
        var key = values
        for property in state.type.uniqueLinks {
            key[binding.positions[property.slot]] =
                rows(in: property, of: state).first.map { .link(view[property.target].id(of: $0)) } ?? .null
        }
        guard let row = try binding.table.row(collidingWith: key, ignoring: leaving) else {
            state.row = try binding.table.insert(values)
            // The next insert must be able to collide with these links.
            for property in state.type.uniqueLinks { try link(property, of: state) }
            return
        }
        state.row = row
        merged[ObjectIdentifier(state)] = binding.identifier(of: row)
        for property in state.type.attributes {
            try binding.columns[property.slot]?.set(values[binding.positions[property.slot]], at: row)
        }
    }

    /// Inserts the new ones among `states`, each after the objects that its unique constraints refer to.
    private func insertWithUniqueLinks(_ states: [_ModelState]) throws {
        // An object that has moved must not be merged with one that takes its place.
        for state in states where state.phase == .stored {
            for property in state.type.uniqueLinks { try link(property, of: state) }
        }
        var waiting = states.reversed().filter { $0.phase == .inserted }
        var visited: Set<ObjectIdentifier> = []
        while let state = waiting.popLast() {
            guard state.phase == .inserted, state.row == RowID.missingKey else { continue }
            if visited.insert(ObjectIdentifier(state)).inserted {
                let targets = state.type.uniqueLinks.flatMap(state.links).map { $0.state }
                waiting += [state] + targets.filter { !visited.contains(ObjectIdentifier($0)) }
            } else {
                try insert(state)
            }
        }
    }

    // MARK: Links

    private func link(_ states: [_ModelState]) throws {
        // Lists go first, since setting one whole is cheaper than reaching it link by link from the other side.
        for isToMany in [true, false] {
            for state in states {
                for property in state.type.relationships where property.isToMany == isToMany {
                    try link(property, of: state)
                }
            }
        }
    }

    /// Where two objects have become one row, the newcomer's links must outlast what the other has let go of.
    private func linkAfterMerging(_ states: [_ModelState]) throws {
        let newcomers = states.filter { merged[ObjectIdentifier($0)] != nil }
        let others = states.filter { merged[ObjectIdentifier($0)] == nil }
        let shared = Set(newcomers.map { view[$0.type].id(of: $0.row) })
        func isShared(_ state: _ModelState) -> Bool { shared.contains(view[state.type].id(of: state.row)) }
        try link(others.filter(isShared))
        try link(newcomers)
        try link(others.filter { !isShared($0) })
        // The list of a former owner may have taken one back.
        for state in newcomers {
            for property in state.type.relationships where !property.isToMany { try link(property, of: state) }
        }
    }

    /// The rows of the objects that a relationship holds in memory. Merges can make two of them one.
    private func rows(in property: Property, of state: _ModelState) -> [RowKey] {
        guard case .links(let models) = state.slots[property.slot], !models.isEmpty else { return [] }
        var seen: Set<RowKey> = [RowID.missingKey]
        return models.map { $0.state }.filter { $0.phase != .gone && seen.insert($0.row).inserted }.map(\.row)
    }

    private func link(_ property: Property, of state: _ModelState) throws {
        guard state.phase == .inserted || state.changes[property.slot] != nil else { return }
        let wanted = rows(in: property, of: state)
        // An insert that was merged adds links, and removes none.
        guard state.phase != .inserted || !wanted.isEmpty, let column = view[state.type].columns[property.slot]
        else { return }
        let relation = Relation(column, inverse: property.inverse.flatMap { view[property.target].columns[$0.slot] })
        if state.phase == .deleted, property.deleteRule != .deny {
            // It must not cascade to what it has let go of, nor take anything back from the living.
            let released = Set(state.changes[property.slot] ?? []).subtracting(wanted)
            try relation.set(column.links(at: state.row).filter { !released.contains($0) }, at: state.row)
        } else if property.isToMany, merged[ObjectIdentifier(state)] != nil {
            let stored = column.links(at: state.row)
            let known = Set(stored)
            try relation.merge(stored + wanted.filter { !known.contains($0) }, base: stored, at: state.row)
        } else {
            try relation.merge(wanted, base: state.changes[property.slot] ?? [], at: state.row)
        }
    }

    private func checkCounts(of state: _ModelState) throws {
        for property in state.type.relationships {
            let (minimum, maximum) =
                property.isToMany || property.isOptional ? property.countLimits : (1, 1)
            guard minimum > 0 || maximum > 0, view[state.type].table.contains(state.row),
                let count = view[state.type].columns[property.slot]?.links(at: state.row).count
            else { continue }
            // An optional relationship may be empty, whatever its minimum.
            let isTooFew = count < minimum && (count > 0 || !property.isOptional)
            guard isTooFew || maximum > 0 && count > maximum else { continue }
            throw SwiftDataError.modelValidationFailure.because(
                "'\(property.qualifiedName)' must hold \(isTooFew ? "at least \(minimum)" : "at most \(maximum)") "
                    + "'\(property.target.name)', but would hold \(count).")
        }
    }
}
