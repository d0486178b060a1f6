import ObjectDBCore

/// One context's access to one store. It reads rows into objects, and holds a version only while it does.
///
/// Objects keep their view alive, so they stay readable when their context is gone.
final class StoreView {
    /// A class's table, with the column of each slot.
    final class Binding {
        let table: Table
        let identifiers: Column
        let columns: [Column?]
        /// Where those columns are among the table's.
        let identifierPosition: Int
        let positions: [Int]

        init?(_ type: _ModelClass, in session: Session) {
            guard let table = session.table(storedAs: type.name),
                let position = table.columns.firstIndex(where: { $0.schema.name == _ModelClass.identifierColumn })
            else { return nil }
            self.table = table
            identifiers = table.columns[position]
            identifierPosition = position
            columns = type.properties.map { $0.isEphemeral ? nil : table.column(storedAs: $0.name) }
            positions = columns.map { column in table.columns.firstIndex { $0 === column } ?? position }
        }

        func id(of row: RowKey) -> RowID { RowID(table: table.id, key: row) }

        func identifier(of row: RowKey) -> ObjectIdValue {
            if case .objectId(let id) = identifiers.value(at: row) { id } else { ObjectIdValue(seconds: 0, suffix: 0) }
        }
    }

    let store: ModelStore
    let session: Session
    let registry: Registry
    weak var context: ModelContext?
    /// Rises whenever the store may differ from the objects, which then reload when they are next used.
    var epoch: Int = 0
    /// If the epoch has risen since, the next save may combine the context's links with those that others saved.
    var epochOfLastSave: Int = 0
    /// How many reads and writes are in progress. A session that someone else manages counts as one for ever.
    private var depth: Int
    /// Of the classes that have been used, which are few enough that a search beats hashing.
    private var bindings: [(type: _ModelClass, binding: Binding)] = []

    /// - Parameter borrowed: A session to use as it stands, in place of one that follows the newest version.
    init(_ store: ModelStore, borrowing borrowed: Session? = nil) throws {
        self.store = store
        session = try borrowed ?? store.makeSession()
        registry = Registry(version: session.version)
        depth = borrowed == nil ? 0 : 1
        if borrowed == nil { session.pause() }
    }

    subscript(type: _ModelClass) -> Binding {
        if let known = bindings.first(where: { $0.type === type }) { return known.binding }
        guard store.holds(type), let binding = Binding(type, in: session) else {
            trap("'\(type.name)' is not in this store's schema.")
        }
        bindings.append((type, binding))
        return binding
    }

    var isBehind: Bool { depth == 0 && session.isBehind }

    /// Runs `body` on the newest version, or on that of the read or write around it.
    func read<Result>(_ body: () throws -> Result) throws -> Result {
        let isOutermost = depth == 0
        if isOutermost { try follow(session.resume) }
        depth += 1
        defer { endUse() }
        if isOutermost { registry.announce(changesIn: session) }
        return try session.store.reading(body)
    }

    /// Runs `body` as ``read(_:)`` does, but throws at damage where that traps.
    func readCatchingDamage<Result>(_ body: () throws -> Result) throws -> Result {
        try read {
            try session.store.catchingDamage {
                // Objects may have been given values that read as absent.
                defer { if session.store.hasMetDamage { epoch += 1 } }
                return try body()
            }
        }
    }

    /// Takes the write lock. Call `endUse` when the write has ended.
    func beginWrite() throws {
        try read {
            try follow(session.beginWrite)
            depth += 1
        }
    }

    func endUse() {
        depth -= 1
        if depth == 0 { session.pause() }
    }

    /// Runs `move`, and has the objects reloaded if it brings others' changes into the session.
    func follow(_ move: () throws -> Void) throws {
        let before = session.changeStamp
        try move()
        if session.changeStamp != before { epoch += 1 }
    }

    // MARK: Objects

    /// The one instance for a live row. Call it within a read.
    func model(_ type: _ModelClass, at row: RowKey, in binding: Binding) -> AnyModel {
        if let known = registry[binding.id(of: row)] { return known }
        let model = type.makeBlank()
        let state = model._modelState
        (state.phase, state.view, state.row, state.needsRelinking) = (.stored, self, row, false)
        state.identifier = binding.identifier(of: row)
        fill(state, from: binding)
        if !session.store.hasMetDamage { registry.insert(model, at: binding.id(of: row)) }
        return model
    }

    /// Call it within a read.
    func reload(_ state: _ModelState) {
        guard state.epoch != epoch, state.hasRow else { return }
        let binding = self[state.type]
        if binding.table.contains(state.row) {
            fill(state, from: binding)
        } else if !session.store.hasMetDamage {
            state.leave()
        }
    }

    /// Reads a relationship or an external attribute.
    func load(_ property: Property, of state: _ModelState) -> Slot {
        do {
            return try read { readSlot(of: property, in: state) }
        } catch {
            trap("Cannot read '\(property.qualifiedName)'. \(error)")
        }
    }

    /// Reads a property that is not loaded with its object, and keeps it there if it may. Call it within a read.
    func readSlot(of property: Property, in state: _ModelState) -> Slot {
        reload(state)
        guard state.hasRow, let column = self[state.type].columns[property.slot] else {
            return state.slots[property.slot]
        }
        guard property.isRelationship else {
            state.slots[property.slot] = .value(column.value(at: state.row))
            return state.slots[property.slot]
        }
        let type = property.target
        let binding = self[property.target]
        let links: Slot = .links(column.links(at: state.row).map { model(type, at: $0, in: binding) })
        if property.retainsTargets { state.slots[property.slot] = links }
        return links
    }

    func forget(_ state: _ModelState) {
        registry.remove(self[state.type].id(of: state.row))
    }

    private func fill(_ state: _ModelState, from binding: Binding) {
        state.epoch = epoch
        for (slot, column) in binding.columns.enumerated() {
            guard let column, state.changes.isEmpty || state.changes[slot] == nil else { continue }
            // A deleted object is about to lose its row, and undo needs all its values.
            let isLazy = column.target != nil || state.type.properties[slot].isExternal && state.phase == .stored
            state.slots[slot] = isLazy ? .unloaded : .value(column.value(at: state.row))
        }
    }
}
