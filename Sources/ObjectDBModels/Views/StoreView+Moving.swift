import ObjectDBCore

// Moving on to a later saved state. Between two moves, all of a context's objects show the same one.

extension StoreView {
    var isBehind: Bool { follower != nil && session.isBehind }

    /// Moves to the newest version. It throws, and stays, if the file has been migrated.
    func moveOn() throws {
        // Inside an operation, such as a fetch that runs the program's code, the version must hold.
        guard lock.depth == 1, isBehind else { return }
        try follow { try session.refresh() }
    }

    /// Moves on if another view of the file has seen later saves, so that its objects can be found here.
    func catchUp(with other: StoreView) {
        guard follower != nil, other.store.database === store.database, version < other.version, !session.isWriting,
            !session.store.isReading
        else { return }
        _ = try? follow { try session.refresh() }
    }

    /// Whether anyone in the process has saved since the view's version.
    @inline(__always)
    var mayHaveOwnSaves: Bool { recentSaves.latest > version }

    /// Moves on if the calling task or thread has saved since, so that it reads what it wrote.
    @inline(__always)
    func followOwnSaves() {
        guard mayHaveOwnSaves, follower != nil, recentSaves.latestOfCaller > version else {
            return
        }
        // If the file was migrated meanwhile the objects keep their values, and the next fetch or save says why.
        try? moveOn()
    }

    /// Runs `move`, and takes in whatever others' changes it brings into the session.
    func follow(_ move: () throws -> Void) rethrows {
        let (stamp, earlier) = (session.changeStamp, copyForFaults())
        defer { if session.changeStamp != stamp { takeIn(rescuingFrom: earlier) } }
        try move()
    }

    /// The session's version, for the objects that may lose their rows before they have read them.
    func copyForFaults() -> Session? { hasFaults ? read { session.frozenCopy() } : nil }

    /// Has the objects show the session's version, and tells observers of what has changed since the view's.
    func takeIn(rescuingFrom earlier: Session?) {
        let before = exchange(&version, with: session.version)
        let isOfInterest = before != version && (earlier != nil || hasLongLists || isObserved || !listeners.isEmpty)
        let edits = isOfInterest ? read { session.edits(after: before) } : nil
        invalidate(after: edits)
        draft = nil
        if !pending.isEmpty { pending.hasBeenOvertaken = true }
        guard isOfInterest else { return }
        if let earlier { rescueFaults(deletedBy: edits, from: Bindings(earlier)) }
        for signal in signals(for: edits) { lock.afterwards { signal.send() } }
        for listener in listeners(to: edits) { listener.fire(after: lock) }
    }

    func didGainObserver() {
        (isObserved, versionPassedOver) = (true, 0)
        if isBehind { follower?.wake() }
    }

    /// Call now and then after others' commits, on any thread.
    /// - Parameter tellsObservers: Whether to move on if an observer waits for one of them.
    func tend(tellingObservers tellsObservers: Bool) {
        guard isBehind else { return }
        draft = nil
        // Past what can be kept in memory, staying behind would make the file grow without end.
        if session.pinsOldPages || tellsObservers && hasNewsForObservers() { try? moveOn() }
    }

    private func hasNewsForObservers() -> Bool {
        guard isObserved || listeners.contains(where: \.isObserved), let newest = try? store.makeSession() else {
            return false
        }
        let edits = newest.edits(after: max(version, versionPassedOver))
        versionPassedOver = newest.version
        return !signals(for: edits).isEmpty || listeners(to: edits).contains(where: \.isObserved)
    }

    /// - Parameter edits: Nil if anything may have changed.
    private func signals(for edits: Edits?) -> [Signals.Signal] {
        guard isObserved else { return [] }
        return instances(among: edits.map { [$0.deleted] + $0.changed.values }).flatMap { state in
            let binding = self[state.type]
            let row = binding.id(of: state.key)
            return binding.columns.indices.filter { slot in
                guard let edits else { return true }
                return edits.deleted.contains(row)
                    || binding.columns[slot].flatMap { edits.changed[$0.id] }?.contains(row) == true
            }
            .compactMap { state.signals?.signal(for: $0) }
        }
    }

    private func listeners(to edits: Edits?) -> [Listener] {
        listeners.filter { listener in
            listener.classes.contains { store.holds($0) && edits?.tables.contains(self[$0].table.id) != false }
        }
    }

    private func rescueFaults(deletedBy edits: Edits?, from earlier: Bindings) {
        for state in instances(among: edits.map { [$0.deleted] }) where state.isFault {
            guard !read({ self[state.type].table.contains(state.key) }), earlier[state.type].table.contains(state.key)
            else { continue }
            fill(state, from: earlier[state.type])
            state.epoch = -1
        }
    }

    /// The states of the instances that some rows have, or of all stored ones for nil.
    func instances(among rows: [RowSet]?) -> [_ModelState] {
        guard let rows else {
            return usedClasses.flatMap { registry(of: $0).models.map { $0._modelState }.filter(\.hasRow) }
        }
        let all = rows.reduce(into: RowSet()) { $0.formUnion($1) }
        let registries = Dictionary(usedClasses.map { (self[$0].table.id, registry(of: $0)) }) { $1 }
        return all.members.compactMap { registries[$0.table]?[$0.key]?._modelState }
    }
}
