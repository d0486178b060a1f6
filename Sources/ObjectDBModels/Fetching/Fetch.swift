import ObjectDBCore

/// One fetch. The engine answers it, from the saved state or from a draft that has the unsaved changes too.
///
/// Use it within a read of its view.
final class Fetch<T: PersistentModel> {
    /// All that decides the engine's answer.
    struct Question: Equatable {
        let condition: Condition
        let keys: [SortKey]
        let window: Range<Int>
    }

    let loader: Loader<T>
    private let descriptor: FetchDescriptor<T>
    private let filter: LoweredPredicate
    private let order: Order<T>
    /// The keys of the searches, which break the order's ties.
    private let ranking: [SortKey]
    /// Nil if no unsaved change bears on the answer.
    private let draft: Draft?
    private let storedClass: StoredClass

    /// - Parameter followsCascades: Whether ``cascade(includingSubclasses:)`` is to be asked.
    /// - Parameter others: What else is to be read from ``matching()``.
    init(
        _ descriptor: FetchDescriptor<T>, in view: StoreView, followsCascades: Bool = false,
        reading others: [Property] = []
    ) throws {
        guard min(descriptor.fetchLimit ?? 0, descriptor.fetchOffset ?? 0) >= 0 else {
            trap("The fetchLimit and fetchOffset of a fetch of '\(T.self)' cannot be negative.")
        }
        let type = T._modelClass
        guard T.self == type.type else { throw type.refusal(of: T.self) }
        self.descriptor = descriptor
        let (properties, relationships) = (descriptor.propertiesToFetch, descriptor.relationshipKeyPathsForPrefetching)
        loader = Loader(in: view, prefetching: relationships.isEmpty ? properties : properties + relationships)
        var filter = LoweredPredicate(descriptor.predicate, in: view.store)
        for (attribute, text) in descriptor.searches { filter.addSearch(of: attribute, for: text) }
        self.filter = filter
        ranking = descriptor.searches.map { SortKey($0.attribute.path, relevanceTo: $0.text) }
        order = Order(descriptor.sortBy)
        var scope = filter.scope
        scope.insert(type)
        let cascading = followsCascades ? type.cascadingRelationships(among: view.store.subclasses) : []
        for property in order.properties + others + cascading { scope.read(property) }
        draft = descriptor.includePendingChanges ? try view.draft(covering: scope) : nil
        storedClass = (draft?.bindings ?? view.bindings)[type].storedClass
    }

    var view: StoreView { loader.view }

    private var table: Table { storedClass.table }

    /// Nil unless the engine gives the whole answer from the saved state.
    var storedQuestion: Question? {
        guard draft == nil, filter.isExact, let keys = order.storedKeys else { return nil }
        return Question(condition: filter.condition, keys: keys + ranking, window: window(of: .max))
    }

    func count() throws -> Int {
        guard filter.isExact else {
            return window(of: try matches(limit: .max, judge: judge(), sortedBy: []).count).count
        }
        return window(of: try uniqueMatches()?.count ?? selection().evaluate().count).count
    }

    func hits() throws -> Hits {
        guard filter.isExact, let keys = order.storedKeys else { return try hitsJudgedInMemory() }
        if let rows = uniqueMatches(), rows.count <= 1 {
            return Hits(list: rows[window(of: rows.count)].compactMap(hit)[...])
        }
        let matches = try selection(sortedBy: keys + ranking, limitedTo: window(of: .max)).evaluate()
        // A draft's rows mean nothing once it is gone.
        return draft == nil
            ? Hits(rows: matches.makeIterator())
            : Hits(list: matches.compactMap { $0.target.flatMap { hit($0.key) } }[...])
    }

    /// Just the matches, in no particular order and with no limit.
    func matching() throws -> Selection {
        guard !filter.isExact else { return try selection() }
        let links = try Array(matchingRows().members.map(Value.link))
        return try selection().filtered(by: .comparison(Comparison(.path(PropertyPath()), .in, .list(links))))
    }

    /// Whether a match is of no subclass, not even one that the program lacks.
    func isOfOwnClass(_ hit: Hit) -> Bool {
        switch hit {
        case .row(let row): table.storedClass(at: row) == storedClass
        case .model(let model): model._modelState.type === T._modelClass
        }
    }

    /// The matches, and all that their cascade rules reach.
    func cascade(includingSubclasses: Bool) throws -> (stored: RowSet, unsaved: [AnyModel]) {
        let roots = try matchingRows().members.lazy.filter { includingSubclasses || self.isOfOwnClass(.row($0.key)) }
        var rows = table.catalog.cascade(from: roots)
        guard let draft else { return (rows, []) }
        var unsaved: [AnyModel] = []
        for type in draft.scope.classes {
            let id = draft.bindings[type].table.id
            for row in rows.members where row.table == id && draft.key(of: row).unsavedNumber != nil {
                rows.remove(row)
                unsaved += view.registry(of: type)[draft.key(of: row)].map { [$0] } ?? []
            }
        }
        return (rows, unsaved)
    }

    func selection(sortedBy keys: [SortKey] = [], limitedTo window: Range<Int> = 0..<Int.max) throws -> Selection {
        let all = Selection(storedClass)
        let sorted = try (filter.condition == .constant(true) ? all : all.filtered(by: filter.condition)).sorted(
            by: keys)
        return window == 0..<Int.max ? sorted : sorted.limited(to: window.count, offset: window.lowerBound)
    }

    private func matchingRows() throws -> RowSet {
        let judge = try judge()
        var rows = RowSet()
        for case .link(let row) in try selection().evaluate() {
            if try filter.isExact || hit(row.key).map({ try satisfies($0, judge) }) == true { rows.insert(row) }
        }
        return rows
    }

    /// The rows that a lookup by a unique key finds, which takes no plan. Nil for any other condition.
    private func uniqueMatches() -> [RowKey]? {
        guard storedClass.isRoot, case .comparison(let test) = filter.condition, test.relation == .equal,
            test.options.isEmpty,
            case .path(let path) = test.left, path.steps.count == 1, case .property(let name) = path.steps[0],
            case .value(let value) = test.right
        else { return nil }
        return table.rows(withUnique: name, equalTo: value)
    }

    private func hit(_ row: RowKey) -> Hit? {
        let key = draft?.key(of: RowID(table: table.id, key: row)) ?? row
        return key.unsavedNumber == nil ? .row(key) : view.registry(of: T._modelClass)[key].map(Hit.model)
    }

    private func window(of count: Int) -> Range<Int> {
        let start = min(descriptor.fetchOffset ?? 0, count)
        let limit = descriptor.fetchLimit.flatMap { $0 > 0 ? $0 : nil } ?? .max
        return start..<start + min(limit, count - start)
    }

    // MARK: What the engine cannot do

    private func hitsJudgedInMemory() throws -> Hits {
        let judge = try judge()
        let limit = order.storedKeys == nil ? .max : window(of: .max).upperBound
        var hits = try matches(limit: limit, judge: judge, sortedBy: (order.storedKeys ?? []) + ranking)
        if order.storedKeys == nil { hits = try order.sorted(hits, model: judge.readableInstance) }
        return Hits(list: hits[window(of: hits.count)])
    }

    /// Makes the objects that are tested and sorted. To leave out unsaved changes takes objects that have none.
    private func judge() throws -> Loader<T> {
        guard !descriptor.includePendingChanges else { return Loader(in: view) }
        return Loader(in: try StoreView(view.store, of: nil, lock: view.lock, borrowing: view.session))
    }

    private func matches(limit: Int, judge: Loader<T>, sortedBy keys: [SortKey]) throws -> [Hit] {
        var hits: [Hit] = []
        for case .link(let row) in try selection(sortedBy: keys).evaluate() {
            guard hits.count < limit else { break }
            if let hit = hit(row.key), try filter.isExact || satisfies(hit, judge) { hits.append(hit) }
        }
        return hits
    }

    private func satisfies(_ hit: Hit, _ judge: Loader<T>) throws -> Bool {
        let model = try judge.readableInstance(of: hit)
        do {
            return try descriptor.predicate?.evaluate(model) != false
        } catch let error as PredicateError where error == .forceUnwrapFailure || error == .forceCastFailure {
            // As in the engine, an object with nil there does not match.
            return false
        }
    }
}

extension StoreView {
    /// An up-to-date draft that has all of `scope`, or nil if no unsaved change is in that. Call it within a read.
    fileprivate func draft(covering scope: Scope) throws -> Draft? {
        guard pending.scope.overlaps(scope) else { return nil }
        var current = draft.take()
        if current?.scope.covers(scope) != true {
            var wider = current?.scope ?? Scope()
            wider.formUnion(scope)
            current = Draft(of: self, scope: wider)
        }
        guard let current else { return nil }
        let before = current.writtenCount
        try current.bindings.session.store.catchingDamage(current.update)
        work.rows += current.writtenCount - before
        draft = current
        return current
    }

    /// Throws if a query of the draft has met damage, which makes it useless.
    func checkDraft() throws {
        guard let failure = draft?.bindings.session.store.failure else { return }
        draft = nil
        throw failure
    }
}
