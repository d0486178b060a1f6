import ObjectDBCore

/// A context's saved state with its unsaved changes written over it, in memory, for the engine to query.
///
/// So a fetch has one judge for saved and unsaved objects, and finds both through the same indexes. A draft has only
/// the classes and properties of its scope, and takes in each change once, at the next fetch.
final class Draft {
    enum Change {
        case insertion(_ModelState)
        /// With a target, only that link of a list has changed.
        case edit(_ModelState, Property, target: RowKey?)
        case deletion(_ModelClass, RowKey)
        case deletionOfRows(RowSet)
    }

    /// The rows that a table has gained, which follow each other.
    private struct Additions {
        let first: RowKey
        var keys: [RowKey] = []
    }

    let scope: Scope
    private(set) var writtenCount: Int = 0
    private var links: LinkWriter
    private var backlog: [Change] = []
    private var additions: [SchemaID: Additions] = [:]

    /// Call it within a read of the view.
    init(of view: StoreView, scope: Scope) {
        self.scope = scope
        links = LinkWriter(Bindings(view.session.scratchCopy()))
        for state in view.pending.models.lazy.map({ $0._modelState }) where scope.contains(state.type) {
            switch state.phase {
            case .inserted: backlog.append(.insertion(state))
            case .deleted: backlog.append(.deletion(state.type, state.key))
            case .stored:
                for property in scope.properties
                where state.type.isKind(of: property.owner) && state.hasChanged(property) {
                    backlog.append(.edit(state, property, target: nil))
                }
            case .unmanaged, .gone: break
            }
        }
        if !view.pending.doomed.isEmpty { backlog.append(.deletionOfRows(view.pending.doomed)) }
    }

    var bindings: Bindings { links.bindings }

    /// - Returns: False once it is so far behind that a new draft would cost less.
    func note(_ change: Change) -> Bool {
        let isWanted =
            switch change {
            case .insertion(let state): scope.contains(state.type)
            case .edit(_, let property, _): scope.contains(property)
            case .deletion(let type, _): scope.contains(type)
            case .deletionOfRows: true
            }
        if isWanted { backlog.append(change) }
        return backlog.count <= 4 * writtenCount + 1024
    }

    /// The key under which the context knows a row of the draft.
    func key(of row: RowID) -> RowKey {
        guard let added = additions[row.table], row.key >= added.first else { return row.key }
        return added.keys[Int(row.key - added.first)]
    }

    /// Writes the changes that have been noted.
    func update() throws {
        guard !backlog.isEmpty else { return }
        defer { backlog.removeAll(keepingCapacity: true) }
        writtenCount += backlog.count
        // Links need their rows, and cannot be made to deleted ones.
        for case .insertion(let state) in backlog where state.phase == .inserted { try insert(state) }
        var leaving = RowSet()
        for change in backlog {
            switch change {
            case .insertion(let state):
                for property in state.type.relationships where scope.contains(property) {
                    try write(property, of: state, target: nil)
                }
            case .edit(let state, let property, let target): try write(property, of: state, target: target)
            case .deletion(let type, let key):
                if let row = links.row(for: key, of: type) { leaving.insert(bindings[type].id(of: row)) }
            case .deletionOfRows(let rows):
                for type in scope.classes {
                    let table = bindings[type].table
                    for row in rows.members where row.table == table.id && table.contains(row.key) {
                        leaving.insert(row)
                    }
                }
            }
        }
        try links.finish()
        guard !leaving.isEmpty else { return }
        // Under a deny rule the links stay, as the objects show them.
        let columns = scope.properties.filter { $0.isRelationship && $0.inverse?.deleteRule != .deny }.map {
            bindings[$0.owner][$0]
        }
        bindings.session.catalog.erase(leaving) { column in columns.contains { $0 === column } }
    }

    private func insert(_ state: _ModelState) throws {
        let binding = bindings[state.type]
        var values = binding.blankRow
        values[binding.identifierPosition] = .objectId(state.identifier)
        for property in scope.properties where state.type.isKind(of: property.owner) && !property.isRelationship {
            values[binding.positions[property.slot]] = value(of: property, in: state, for: binding[property])
        }
        let row = try binding.table.insert(values)
        links.didInsert(state.key, at: row)
        additions[binding.table.id, default: Additions(first: row)].keys.append(state.key)
    }

    private func write(_ property: Property, of state: _ModelState, target: RowKey?) throws {
        guard !state.isDetached, let row = links.row(for: state.key, of: state.type) else { return }
        let column = bindings[state.type][property]
        if !property.isRelationship {
            try column.set(value(of: property, in: state, for: column), at: row)
        } else if !property.isToMany {
            try links.set(property, to: links.target(of: property, in: state), at: row)
            guard state.hasRow, property.inverse.map(scope.contains) == true else { return }
            try links.reconcile(property, at: row)
        } else if let target {
            guard let linked = links.row(for: target, of: property.target) else { return }
            let isMember = state.listEdits[property.slot]?.members[target] == true
            try isMember ? column.addLink(to: linked, at: row) : column.removeLink(to: linked, at: row)
        } else if let edit = links.edit(of: property, in: state) {
            try column.apply(edit, at: row)
        }
    }

    /// A value that cannot be stored is for the save to refuse.
    private func value(of attribute: Property, in state: _ModelState, for column: Column) -> Value {
        guard let value = try? attribute.storedValue(of: state.slots[attribute.slot]), (try? column.check(value)) != nil
        else { return column.type.zero }
        return value
    }
}
