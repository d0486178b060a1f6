import ObjectDBCore

/// Carries one save's changes to one store. The objects do not change until the write has committed.
final class StoreWriter {
    let view: StoreView
    let models: [AnyModel]
    var links: LinkWriter
    /// The identifiers that inserted objects take on, by their keys, because a unique constraint merged them.
    private(set) var merged: [RowKey: ObjectIdValue] = [:]
    /// The first row that the save has added to each table.
    private(set) var firstNewRows: ByClass<RowKey> = ByClass()
    /// The deleted objects that have no instances.
    private(set) var doomedIdentifiers: [PersistentIdentifier] = []
    private var leaving: RowSet = RowSet()
    /// The objects that have links yet to be written.
    private var unlinked: [_ModelState] = []
    /// The row being inserted, whose memory serves the next one too.
    private var values: [Value] = []

    init(_ view: StoreView) {
        self.view = view
        models = view.pending.models
        links = LinkWriter(view.bindings)
    }

    var hasMerged: Bool { !merged.isEmpty }

    /// Makes the changes in the open write. Edits to an object that someone else has deleted go with it.
    func apply() throws {
        // Each pass over a big save misses the cache for every object, so there are as few as can be.
        var edited: [_ModelState] = []
        var inserted: [_ModelState] = []
        var related: [_ModelState] = []
        leaving = view.pending.doomed
        for model in models {
            let state = model._modelState
            guard state.view === view, state.hasChanges, !state.hasRow || view[state.type].table.contains(state.key)
            else { continue }
            switch state.phase {
            case .deleted: leaving.insert(view[state.type].id(of: state.key))
            case .stored: edited.append(state)
            default:
                guard Swift.type(of: model) == state.type.type else {
                    throw state.type.refusal(of: Swift.type(of: model))
                }
                guard state.type.superclass == nil || view.store.holds(state.type) else {
                    throw SwiftDataError.configurationSchemaNotFoundInContainerSchema.because(
                        "The subclass '\(state.type.name)' is not in this container's schema. Add it where the "
                            + "container is made.")
                }
                inserted.append(state)
            }
            guard !state.type.relationships.isEmpty else { continue }
            related.append(state)
            if state.hasRow { unlinked.append(state) }
        }
        try view.store.withdrawStaleReaders(of: view.pending.scope, in: view.session)
        for state in edited { try update(state) }
        // A constraint on a link can be checked only once the target has a row.
        for state in inserted where !state.type.hasUniqueLinks { try insert(state) }
        try insertWithUniqueLinks(related.filter { $0.type.hasUniqueLinks })
        try writeLinks(of: hasMerged ? related : unlinked)
        try deleteRows()
        for state in related where state.type.hasCountLimits && state.phase != .deleted {
            guard let row = links.row(for: state.key, of: state.type) else { continue }
            for property in state.type.relationships where property.hasCountLimits {
                try checkCount(of: property, at: row)
            }
        }
    }

    // MARK: Rows

    private func update(_ state: _ModelState) throws {
        let binding = view[state.type]
        for property in state.type.attributes where state.hasChanged(property) {
            try binding[property].set(property.valueToSave(of: state.slots[property.slot]), at: state.key)
        }
    }

    private func insert(_ state: _ModelState) throws {
        let binding = view[state.type]
        values.removeAll(keepingCapacity: true)
        values += repeatElement(.null, count: binding.table.columns.count)
        values[binding.identifierPosition] = .objectId(state.identifier)
        if let position = binding.classPosition { values[position] = binding.storedClass.mark }
        let primitiveSlots = state.type.primitiveSlots
        try state.type.attributes.borrowEach { property, _ in
            let slot = property.slot
            if primitiveSlots >> slot & 1 != 0, case .value(let value) = state.slots[slot] {
                values[binding.positions[slot]] = value
            } else {
                values[binding.positions[slot]] = try property.valueToSave(of: state.slots[slot])
            }
        }
        // Most targets have their rows by now, and then the object needs no second visit.
        var isComplete = state.listEdits.isEmpty
        state.type.relationships.borrowEach { property, _ in
            guard !property.isToMany, state.slots[property.slot].targetKey != nil else { return }
            guard let target = links.target(of: property, in: state) else {
                isComplete = false
                return
            }
            values[binding.positions[property.slot]] = binding[property].link(to: target)
        }
        if !isComplete { unlinked.append(state) }
        guard let row = try binding.table.row(collidingWith: values, ignoring: leaving) else {
            let row = try binding.table.insert(values)
            if firstNewRows[state.type.root] == nil { firstNewRows.add(row, for: state.type.root) }
            return links.didInsert(state.key, at: row)
        }
        let stored = view.exactClass(of: state.type.root, at: row, in: binding)
        guard stored === state.type else {
            throw DatabaseError(
                .uniqueConstraint,
                "A new '\(state.type.name)' has the unique values of a '\(stored.name)', which it cannot update. "
                    + "Delete that one first.")
        }
        links.didInsert(state.key, at: row)
        merged[state.key] = binding.identifier(of: row)
        for property in state.type.attributes {
            try binding[property].set(values[binding.positions[property.slot]], at: row)
        }
    }

    /// Inserts the new ones among `states`, each after the objects that its unique constraints refer to.
    private func insertWithUniqueLinks(_ states: [_ModelState]) throws {
        // An object that has moved must not be merged with one that takes its place.
        for state in states where state.phase == .stored {
            for property in state.type.uniqueLinks where state.hasChanged(property) {
                try links.set(property, to: links.target(of: property, in: state), at: state.key)
            }
        }
        var waiting = states.reversed().filter { $0.phase == .inserted }
        var visited: Set<RowKey> = []
        while let state = waiting.popLast() {
            guard links.row(for: state.key) == nil else { continue }
            guard visited.insert(state.key).inserted else {
                try insert(state)
                continue
            }
            waiting.append(state)
            for property in state.type.uniqueLinks {
                guard let key = state.slots[property.slot].targetKey, key.unsavedNumber != nil, !visited.contains(key),
                    let target = view.registry(of: property.target)[key]
                else { continue }
                waiting.append(target._modelState)
            }
        }
    }

    private func deleteRows() throws {
        guard !leaving.isEmpty else { return }
        var holders: [(property: Property, row: RowKey)] = []
        for type in view.pending.doomed.isEmpty ? [] : view.pending.scope.classes {
            let binding = view[type]
            let limited = view.store.relationships(to: type).filter(\.hasCountLimits)
            for row in view.pending.doomed.members
            where row.table == binding.table.id && binding.table.contains(row.key) {
                let exact = view.exactClass(of: type, at: row.key, in: binding)
                doomedIdentifiers.append(view.store.identify(binding.identifier(of: row.key), as: exact))
                for property in exact === type ? limited : view.store.relationships(to: exact).filter(\.hasCountLimits)
                {
                    let sources = view[property.owner][property].rows(linkingTo: row.key)
                    holders += sources.filter { !leaving.contains(view[property.owner].id(of: $0)) }.map {
                        (property, $0)
                    }
                }
            }
        }
        view.session.catalog.delete(leaving.members)
        // A denied deletion is the cause of whatever else is wrong.
        if !holders.isEmpty { try view.session.checkConstraints() }
        for (property, row) in holders where view[property.owner].table.contains(row) {
            try checkCount(of: property, at: row)
        }
    }

    private func checkCount(of property: Property, at row: RowKey) throws {
        let (minimum, maximum) = property.isRequiredToOne ? (1, 1) : property.countLimits
        let count = view[property.owner][property].linkCount(at: row)
        // An optional relationship may be empty, whatever its minimum.
        let isTooFew = count < minimum && (count > 0 || !property.isOptional)
        guard isTooFew || maximum > 0 && count > maximum else { return }
        throw SwiftDataError.modelValidationFailure.because(
            "'\(property.qualifiedName)' must hold \(isTooFew ? "at least \(minimum)" : "at most \(maximum)") "
                + "'\(property.target.name)', but would hold \(count).")
    }
}
