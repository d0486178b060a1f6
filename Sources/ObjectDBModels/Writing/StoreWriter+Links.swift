import ObjectDBCore

extension StoreWriter {
    private struct ToOne: Hashable {
        let property: Property
        let row: RowKey
    }

    /// Writes the lists, and then the to-ones, which have the last word where the two sides could differ.
    func writeLinks(of states: [_ModelState]) throws {
        // Where two objects have become one row, the newcomer's links must outlast what the other has let go of.
        let states = hasMerged ? states.filter { !isMerged($0) } + states.filter(isMerged) : states
        for state in states where !state.listEdits.isEmpty {
            for property in state.type.relationships { try writeList(property, of: state) }
        }
        var lastWriters: [ToOne: _ModelState] = [:]
        for state in states where isMerged(state) {
            forEachToOne(of: state) { property, row, _ in lastWriters[ToOne(property: property, row: row)] = state }
        }
        var unsettled: [ToOne] = []
        for state in states {
            try forEachToOne(of: state) { property, row, target in
                let place = ToOne(property: property, row: row)
                guard !hasMerged || lastWriters[place] ?? state === state else { return }
                try links.set(property, to: target, at: row)
                // No one else can have had a hand in the links of a new row.
                if property.inverse != nil, hasMerged || state.hasRow { unsettled.append(place) }
            }
        }
        for place in unsettled { try links.reconcile(place.property, at: place.row) }
        try links.finish()
    }

    private func isMerged(_ state: _ModelState) -> Bool { hasMerged && merged[state.key] != nil }

    private func writeList(_ property: Property, of state: _ModelState) throws {
        guard property.isToMany, var edit = links.edit(of: property, in: state), let row = links.row(for: state.key)
        else { return }
        let column = view[state.type][property]
        if isMerged(state) {
            // An insert that was merged adds links, and removes none.
            for target in edit.applied(to: []) { try column.addLink(to: target, at: row) }
            return
        }
        // A deleted object must not cascade to what it has let go of, nor take anything from the living.
        if state.phase == .deleted, property.deleteRule != .deny { edit = edit.removals }
        try column.apply(edit, at: row, firstNewTarget: firstNewRows[property.target.root] ?? .max)
    }

    /// Passes `body` each to-one that has to be written, with the object's row and the target's.
    private func forEachToOne(of state: _ModelState, _ body: (Property, RowKey, RowKey?) throws -> Void) rethrows {
        guard let row = links.row(for: state.key) else { return }
        for property in state.type.relationships where !property.isToMany {
            guard state.phase == .inserted || state.hasChanged(property) else { continue }
            let isKept = state.phase != .deleted || property.deleteRule == .deny
            let target = isKept ? links.target(of: property, in: state) : nil
            if target != nil || state.hasRow { try body(property, row, target) }
        }
    }
}
