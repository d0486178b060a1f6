/// A selection's answer, kept from version to version by testing again only the elements that a commit touched.
///
/// It holds eight bytes for each element, and what each is sorted by. Observers of one collection share it.
package final class LiveSelection {
    package let selection: Selection
    /// How many elements have been tested again one by one, and how often the whole query has been run.
    package private(set) var cost: (retested: Int, runs: Int) = (0, 0)
    /// The state of the data that the answer is for. Nil if it is for none.
    var moment: Moment?
    let source: any LiveSource
    private var steps: [LiveStep] = []
    private var cached: Matches?
    /// What decides membership and order. Nil if no paths can describe that.
    private var dependencies: Set<MemberPath>? = []
    /// The columns whose texts are ranked. A change to any one text changes the scores of all.
    private var rankedColumns: [Column] = []

    package init(_ selection: Selection) {
        self.selection = selection
        source =
            switch selection.source {
            case .table(let table): TableSource(table)
            case .collection(let collection): StoredCollectionSource(collection)
            case .backlinks(let column, let target): BacklinkSource(column, to: target)
            }
        buildSteps()
    }

    /// The answer without running the query, unless it has fallen behind the session.
    package var matches: Matches? {
        if let cached, cached.isCurrent { return cached }
        let store = selection.catalog.store
        guard moment == .version(store.version), !store.hasUncommittedChanges else { return nil }
        cached = Matches(LiveAnswer(step: result, source: source), to: selection)
        return cached
    }

    /// Catches up with the session.
    /// - Parameter impact: What has changed since `moment`, or nil if that is not known.
    /// - Returns: The elements that left and entered their places.
    func update(for impact: Impact?) -> CollectionChanges {
        guard let touched = source.update(for: impact), let impact, let dependencies else { return rerun() }
        guard !rankedColumns.contains(where: impact.changesValues) else { return rerun() }
        var rows = RowSet()
        for path in dependencies { rows.formUnion(impact.rows(affectedAlong: path)) }
        if touched.isEmpty, rows.isEmpty { return CollectionChanges() }
        // A scan is many times quicker for each row than a test and a patch.
        let suspects = touched + source.ids(of: rows)
        guard suspects.count <= max(256, source.count / 32) else { return rerun() }

        var candidates = Set(suspects)
        for step in steps.dropLast() {
            cost.retested += candidates.count
            candidates.formUnion(step.bystanders(of: step.update(candidates)))
            if step.isExhausted { return rerun() }
        }
        cost.retested += candidates.count
        return CollectionChanges(displaced: result.update(candidates), in: source)
    }

    /// The members among `ids` that are in the answer, or all of it for nil.
    func entries(for ids: Set<MemberID>?) -> [CollectionChanges.Entry] {
        guard let ids, ids.count <= max(16, result.order.count / 32) else {
            return result.order.all.enumerated().compactMap { index, id in
                ids?.contains(id) == false ? nil : CollectionChanges.Entry(id, at: index, in: source)
            }
        }
        return ids.compactMap { id in result.index(of: id).map { CollectionChanges.Entry(id, at: $0, in: source) } }
            .sorted { $0.index < $1.index }
    }

    /// What is wrong with any of the ranked lists that hold the answer. For tests.
    package func brokenInvariant() -> String? {
        source.brokenInvariant() ?? steps.lazy.compactMap { $0.order.brokenInvariant() }.first
    }

    private var result: LiveStep { steps[steps.count - 1] }

    private func rerun() -> CollectionChanges {
        let old = result.order.all
        for step in steps { step.load() }
        cost.runs += 1
        return cost.runs == 1 ? CollectionChanges() : CollectionChanges(from: old, to: result.order.all, in: source)
    }

    /// Filters and sorts gather until a distinct or a limit needs their outcome. Earlier sorts break later ones' ties.
    private func buildSteps() {
        var filters: [Filter] = []
        var order: Ordering?
        steps = []
        func addStep(_ output: LiveStep.Output, ordering: Ordering?) {
            steps.append(
                LiveStep(source: source, input: steps.last, filters: filters, ordering: ordering, output: output))
            for footprint in filters.map(\.footprint) + [ordering?.footprint].compactMap(\.self) {
                dependencies = footprint.isOpenEnded ? nil : dependencies?.union(footprint.paths.map(MemberPath.init))
            }
            rankedColumns += ordering?.keys.compactMap(\.search?.column) ?? []
            filters = []
        }
        for stage in selection.stages {
            filters += stage.filters
            for arrangement in stage.arrangements {
                switch arrangement {
                case .sort(let sort): order = order.map(sort.then) ?? sort
                case .distinct(let group):
                    addStep(.firstOfEachGroup(keyCount: group.keys.count), ordering: order.map(group.then) ?? group)
                }
            }
            if let window = stage.window { addStep(.window(window), ordering: order) }
        }
        addStep(.all, ordering: order)
    }
}

/// Reads the last step of a live query.
private final class LiveAnswer: Answer {
    private let step: LiveStep
    private let source: any LiveSource

    init(step: LiveStep, source: any LiveSource) {
        self.step = step
        self.source = source
    }

    var count: Int { step.order.count }

    func element(at index: Int) -> Value? { index < count ? source.member(step.order[index]).value : nil }

    func sourcePosition(at index: Int) -> Int? { index < count ? source.position(of: step.order[index]) : nil }

    func index(of value: Value) -> Int? {
        guard let row = value.target else { return step.order.all.firstIndex { source.member($0).value == value } }
        var rows = RowSet()
        rows.insert(row)
        return source.ids(of: rows).compactMap(step.index(of:)).min()
    }

    func snapshot() -> Matches.Iterator { Matches.Iterator(values: step.order.all.map { source.member($0).value }) }
}
