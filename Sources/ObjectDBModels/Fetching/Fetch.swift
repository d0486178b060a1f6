import ObjectDBCore

/// An object that a fetch has found.
enum Hit {
    case row(RowKey)
    case model(AnyModel)
}

/// The objects that a fetch has found, in order: the engine's rows, or a list. It needs no version of the store.
struct Hits: Sequence, IteratorProtocol {
    var rows: Matches.Iterator?
    var list: ArraySlice<Hit> = []

    mutating func next() -> Hit? {
        rows?.next()?.target.map { .row($0.key) } ?? list.popFirst()
    }

    mutating func take(_ count: Int) -> [Hit] {
        var taken: [Hit] = []
        while taken.count < count, let hit = next() { taken.append(hit) }
        return taken
    }
}

/// One fetch. The engine answers for the stored objects, except those that unsaved changes may affect.
///
/// Those are tested in memory. Use it within a read of its view.
struct Fetch<T: PersistentModel> {
    let view: StoreView
    private let descriptor: FetchDescriptor<T>
    private let binding: StoreView.Binding
    private let filter: LoweredPredicate
    private let order: Order<T>
    private let prefetched: [Property]
    /// The stored objects about which the engine may be out of date.
    private var suspects: Set<RowKey> = []
    private var inserted: [AnyModel] = []

    init(_ descriptor: FetchDescriptor<T>, in view: StoreView, pending: [AnyModel]) {
        guard min(descriptor.fetchLimit ?? 0, descriptor.fetchOffset ?? 0) >= 0 else {
            trap("The fetchLimit and fetchOffset of a fetch of '\(T.self)' cannot be negative.")
        }
        self.view = view
        self.descriptor = descriptor
        binding = view[T._modelClass]
        filter = LoweredPredicate(descriptor.predicate, in: view)
        order = Order(descriptor.sortBy)
        prefetched = (descriptor.propertiesToFetch + descriptor.relationshipKeyPathsForPrefetching)
            .compactMap(T._modelClass.property(at:)).filter { $0.isExternal || $0.retainsTargets }
        guard descriptor.includePendingChanges, !pending.isEmpty else { return }
        inserted = pending.filter { $0.state.type === T._modelClass && $0.state.phase == .inserted }
        suspects = rows(affectedBy: pending.map { $0.state }.filter { $0.view === view && $0.hasRow && $0.hasChanges })
    }

    func count() throws -> Int {
        guard filter.isExact, suspects.isEmpty else {
            return window(of: try matches(among: selection(), limit: .max, judge: judge()).count).count
        }
        return window(of: try selection().evaluate().count + inserted.count(where: satisfies)).count
    }

    func hits() throws -> Hits {
        let selection = try selection().sorted(by: order.storedKeys ?? [])
        let wanted = window(of: .max)
        if filter.isExact, order.storedKeys != nil, suspects.isEmpty, inserted.isEmpty {
            let limited =
                wanted == 0..<Int.max ? selection : selection.limited(to: wanted.count, offset: wanted.lowerBound)
            return Hits(rows: limited.evaluate().makeIterator())
        }
        let judge = try judge()
        var hits = try matches(
            among: selection, limit: order.storedKeys == nil ? .max : wanted.upperBound, judge: judge)
        if order.storedKeys == nil || !suspects.isEmpty || !inserted.isEmpty && !descriptor.sortBy.isEmpty {
            hits = try order.sorted(hits) { try readableInstance(of: $0, in: judge) }
        }
        return Hits(list: hits[window(of: hits.count)])
    }

    /// The context's object for a hit, or nil if it has been deleted from the store since.
    func model(for hit: Hit) -> T? {
        if case .row(let row) = hit, !binding.table.contains(row) { return nil }
        let model = instance(of: hit, in: view)
        for property in prefetched {
            view.reload(model.state)
            if case .unloaded = model.state.slots[property.slot] { _ = view.readSlot(of: property, in: model.state) }
        }
        return model
    }

    func identifier(of hit: Hit) -> PersistentIdentifier {
        switch hit {
        case .row(let row): PersistentIdentifier(entityName: T._modelClass.name, value: binding.identifier(of: row))
        case .model(let model): model.persistentModelID
        }
    }

    private func selection() throws -> Selection {
        let all = Selection(.table(binding.table))
        return filter.condition == .constant(true) ? all : try all.filtered(by: filter.condition)
    }

    /// The view whose objects are tested and sorted. To leave out unsaved changes takes objects that have none.
    private func judge() throws -> StoreView {
        descriptor.includePendingChanges ? view : try StoreView(view.store, borrowing: view.session)
    }

    /// The first `limit` matches that the engine can vouch for, in its order, and then all those with changes.
    private func matches(among selection: Selection, limit: Int, judge: StoreView) throws -> [Hit] {
        var hits: [Hit] = []
        for case .link(let id) in selection.evaluate() where !suspects.contains(id.key) {
            guard hits.count < limit else { break }
            if try filter.isExact || satisfies(readableInstance(of: .row(id.key), in: judge)) {
                hits.append(.row(id.key))
            }
        }
        for row in suspects where binding.table.contains(row) {
            if try satisfies(readableInstance(of: .row(row), in: judge)) { hits.append(.row(row)) }
        }
        return try hits + inserted.filter(satisfies).map(Hit.model)
    }

    private func satisfies(_ model: AnyModel) throws -> Bool {
        try !model.state.isDeleted && descriptor.predicate?.evaluate(unsafeDowncast(model, to: T.self)) != false
    }

    /// An object that the program's predicate or key paths may be given.
    private func readableInstance(of hit: Hit, in view: StoreView) throws -> T {
        let model = instance(of: hit, in: view)
        view.reload(model.state)
        try view.session.store.checkForDamage()
        return model
    }

    private func instance(of hit: Hit, in view: StoreView) -> T {
        switch hit {
        case .row(let row): unsafeDowncast(view.model(T._modelClass, at: row, in: binding), to: T.self)
        case .model(let model): unsafeDowncast(model, to: T.self)
        }
    }

    private func window(of count: Int) -> Range<Int> {
        let start = min(descriptor.fetchOffset ?? 0, count)
        let limit = descriptor.fetchLimit.flatMap { $0 > 0 ? $0 : nil } ?? .max
        return start..<start + min(limit, count - start)
    }

    /// The changed rows of this class, and those from which the predicate's relationships lead to a changed row.
    private func rows(affectedBy changed: [_ModelState]) -> Set<RowKey> {
        var affected = Set(changed.map { view[$0.type].id(of: $0.row) })
        var frontier = Array(affected)
        let columns = filter.relationships.compactMap { view[$0.owner].columns[$0.slot] }
        // No path is longer than the number of steps in all of them.
        for _ in columns {
            frontier = frontier.flatMap { target in
                columns.filter { $0.target?.id == target.table }.flatMap { column in
                    (column.backlinks?.sources(of: target) ?? []).map { RowID(table: column.table.id, key: $0.row) }
                }
            }
            .filter { affected.insert($0).inserted }
        }
        return Set(affected.filter { $0.table == binding.table.id }.map(\.key))
    }
}
