import ObjectDBCore

extension ModelContext {
    /// The objects that match, in order, after the context has moved on to the newest saved state.
    /// - Throws: ``SwiftDataError``: `configurationSchemaNotFoundInContainerSchema` if the class is not in the schema,
    ///   and `storeAccessFailure` if the file is damaged or another program has migrated it. An error from a predicate
    ///   that is evaluated in memory passes through.
    /// - Complexity: An index lookup or a scan, and an object for each match. The parts of a predicate or an order that
    ///   the engine cannot run make an object for each candidate.
    public func fetch<T>(_ descriptor: FetchDescriptor<T>) throws -> [T] {
        try run(descriptor) { fetch in fetch.loader.instances(of: try fetch.hits()) }
    }

    /// The number of objects that match. It makes none, unless the predicate has to be evaluated in memory.
    /// - Throws: What ``fetch(_:)`` throws.
    public func fetchCount<T>(_ descriptor: FetchDescriptor<T>) throws -> Int {
        try run(descriptor) { try $0.count() }
    }

    /// The identifiers of the objects that match, in order.
    /// - Throws: What ``fetch(_:)`` throws.
    public func fetchIdentifiers<T>(_ descriptor: FetchDescriptor<T>) throws -> [PersistentIdentifier] {
        try run(descriptor) { fetch in try fetch.hits().map(fetch.loader.identifier) }
    }

    /// Fixes which objects match, and loads them a batch at a time as they are read.
    /// - Throws: What ``fetch(_:)`` throws.
    public func fetch<T>(_ descriptor: FetchDescriptor<T>, batchSize: Int) throws -> FetchResultsCollection<T> {
        Self.check(batchSize: batchSize)
        return try run(descriptor) { fetch in
            let source = try BatchSource(fetch)
            return FetchResultsCollection(batches: Batches(count: source.count, size: batchSize, load: source.models))
        }
    }

    /// Fixes which objects match, and reads their identifiers a batch at a time.
    /// - Throws: What ``fetch(_:)`` throws.
    public func fetchIdentifiers<T>(_ descriptor: FetchDescriptor<T>, batchSize: Int) throws
        -> FetchIdentifiersCollection
    {
        Self.check(batchSize: batchSize)
        return try run(descriptor) { fetch in
            let source = try BatchSource(fetch)
            return FetchIdentifiersCollection(
                batches: Batches(count: source.count, size: batchSize, load: source.identifiers))
        }
    }

    /// Visits the objects that match at the call, with only a batch of them in memory at a time.
    ///
    /// The block may save.
    /// - Throws: What ``fetch(_:)`` or the block throws. Also ``SwiftDataError/modelValidationFailure`` if the block
    ///   leaves a batch with unsaved changes, which would keep their objects in memory, unless `allowEscapingMutations`
    ///   is set.
    public func enumerate<T>(
        _ descriptor: FetchDescriptor<T>, batchSize: Int = 5000, allowEscapingMutations: Bool = false,
        block: (T) throws -> Void
    ) throws {
        Self.check(batchSize: batchSize)
        var (loader, hits) = try run(descriptor) { ($0.loader, try $0.hits()) }
        while true {
            let batch = hits.take(batchSize)
            guard !batch.isEmpty else { return }
            let (models, before) = try lock.withLock {
                try SwiftDataError.translating {
                    (try loader.view.readCatchingDamage { batch.compactMap(loader.model) }, changeCount)
                }
            }
            for model in models { try block(model) }
            guard allowEscapingMutations || lock.withLock({ changeCount == before || !hasChanges }) else {
                throw SwiftDataError.modelValidationFailure.because(
                    "The block of enumerate left unsaved changes. Save in the block, or pass "
                        + "allowEscapingMutations: true.")
            }
        }
    }

    /// Moves on to the newest saved state, and runs `body` within a read of it.
    func run<T, Result>(
        _ descriptor: FetchDescriptor<T>, followsCascades: Bool = false, reading others: [Property] = [],
        _ body: (Fetch<T>) throws -> Result
    ) throws -> Result {
        try lock.withLock {
            let view = try freshView(for: T._modelClass)
            return try SwiftDataError.translating {
                try view.readCatchingDamage {
                    let result = try body(
                        Fetch(descriptor, in: view, followsCascades: followsCascades, reading: others))
                    try view.checkDraft()
                    return result
                }
            }
        }
    }

    private static func check(batchSize: Int) {
        if batchSize < 1 { trap("A batchSize must be at least 1, not \(batchSize).") }
    }
}
