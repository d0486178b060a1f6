import ObjectDBCore

extension ModelContext {
    /// The objects that match, in order.
    public func fetch<T>(_ descriptor: FetchDescriptor<T>) throws -> [T] {
        try run(descriptor) { fetch in try fetch.hits().compactMap(fetch.model) }
    }

    /// It makes no objects, unless the predicate has to be evaluated in memory.
    public func fetchCount<T>(_ descriptor: FetchDescriptor<T>) throws -> Int {
        try run(descriptor) { try $0.count() }
    }

    /// The identifiers of the objects that match, in order.
    public func fetchIdentifiers<T>(_ descriptor: FetchDescriptor<T>) throws -> [PersistentIdentifier] {
        try run(descriptor) { fetch in try fetch.hits().map(fetch.identifier) }
    }

    /// Fixes which objects match, and loads them a batch at a time as they are read.
    public func fetch<T>(_ descriptor: FetchDescriptor<T>, batchSize: Int) throws -> FetchResultsCollection<T> {
        Self.check(batchSize: batchSize)
        return try run(descriptor) { try FetchResultsCollection($0, batchSize: batchSize) }
    }

    /// Visits the objects that match at the call, with only a batch of them in memory at a time.
    ///
    /// It throws if the block leaves a batch with unsaved changes, which would keep their objects in memory, unless
    /// `allowEscapingMutations` is set. The block may save.
    public func enumerate<T>(
        _ descriptor: FetchDescriptor<T>, batchSize: Int = 5000, allowEscapingMutations: Bool = false,
        block: (T) throws -> Void
    ) throws {
        Self.check(batchSize: batchSize)
        var (fetch, hits) = try run(descriptor) { ($0, try $0.hits()) }
        while true {
            let batch = hits.take(batchSize)
            let before = changeCount
            guard !batch.isEmpty else { return }
            let models = try SwiftDataError.translating {
                try fetch.view.readCatchingDamage { batch.compactMap(fetch.model) }
            }
            for model in models { try block(model) }
            guard allowEscapingMutations || changeCount == before || !hasChanges else {
                throw SwiftDataError.modelValidationFailure.because(
                    "The block of enumerate left unsaved changes. Save in the block, or pass "
                        + "allowEscapingMutations: true.")
            }
        }
    }

    private func run<T, Result>(_ descriptor: FetchDescriptor<T>, _ body: (Fetch<T>) throws -> Result) throws -> Result
    {
        let view = try view(for: T._modelClass)
        return try SwiftDataError.translating {
            try view.readCatchingDamage { try body(Fetch(descriptor, in: view, pending: pending)) }
        }
    }

    private static func check(batchSize: Int) {
        if batchSize < 1 { trap("A batchSize must be at least 1, not \(batchSize).") }
    }
}
