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

/// Makes the objects of a fetch's hits. Use it within a read of its view.
final class Loader<T: PersistentModel> {
    let view: StoreView
    private let type: _ModelClass = T._modelClass
    private let binding: Binding
    private let registry: Registry
    private let prefetched: [Property]

    init(in view: StoreView, prefetching keyPaths: [PartialKeyPath<T>] = []) {
        self.view = view
        binding = view[type]
        registry = view.registry(of: type)
        prefetched =
            keyPaths.isEmpty
            ? [] : keyPaths.compactMap(T._modelClass.property(at:)).filter { $0.isExternal || $0.retainsTargets }
    }

    /// The context's object for a hit, or nil if it has been deleted from the store since.
    func model(for hit: Hit) -> T? {
        if case .row(let row) = hit, !binding.table.contains(row) { return nil }
        return instance(of: hit)
    }

    /// The context's object for a hit of the version that the view reads.
    func instance(of hit: Hit) -> T {
        let model =
            switch hit {
            case .row(let row): view.model(type, at: row, in: binding, registry)
            case .model(let model): model
            }
        if !prefetched.isEmpty, !view.session.store.hasMetDamage { prefetch(for: model.state) }
        return unsafeDowncast(model, to: T.self)
    }

    func instances(of hits: consuming Hits) -> [T] {
        var models: [T] = []
        while let hit = hits.next() { models.add(instance(of: hit), at: nil) }
        return models
    }

    /// An object that the program's predicate or key paths may be given.
    func readableInstance(of hit: Hit) throws -> T {
        let model = instance(of: hit)
        if model.state.view === view { view.reload(model.state) }
        try view.session.store.checkForDamage()
        return model
    }

    func identifier(of hit: Hit) -> PersistentIdentifier {
        switch hit {
        case .row(let row):
            view.store.identify(binding.identifier(of: row), as: view.exactClass(of: type, at: row, in: binding))
        case .model(let model): model.persistentModelID
        }
    }

    private func prefetch(for state: _ModelState) {
        state.refresh()
        for property in prefetched {
            guard property.isRelationship else {
                _ = state.contents(of: property)
                continue
            }
            for target in state.targets(of: property) { target.state.refresh() }
        }
    }
}
