import Foundation
import Synchronization

extension Realm {
    /// Opens the main actor's Realm. The file is created or migrated on another thread first.
    ///
    /// Swift picks this for `Realm()` in any async function. Off the main actor, use
    /// ``open(configuration:_isolation:)``.
    /// - Throws: ``Error``, as ``init(configuration:queue:)`` does, or `CancellationError` if the task is cancelled.
    @MainActor
    public init(configuration: Configuration = .defaultConfiguration) async throws {
        self = try await Self.open(configuration: configuration)
    }

    /// Opens a Realm that belongs to `actor`, from any of its tasks, and refreshes by itself there.
    ///
    /// The file is created or migrated on another thread first. The Realm does not keep the actor alive.
    /// - Throws: ``Error``, as ``init(configuration:queue:)`` does, or `CancellationError` if the task is cancelled.
    @_documentation(visibility: public)
    public init<A: Actor>(
        configuration: Configuration = .defaultConfiguration, actor: A, _isolation: isolated (any Actor)? = #isolation
    ) async throws {
        self.init(try await RealmInstance.open(configuration, for: actor, isolation: _isolation))
    }

    /// Opens a Realm that belongs to the calling actor, or else to the calling task.
    ///
    /// The file is created or migrated on another thread first.
    /// - Throws: ``Error``, as ``init(configuration:queue:)`` does, or `CancellationError` if the task is cancelled.
    @_documentation(visibility: public)
    public static func open(
        configuration: Configuration = .defaultConfiguration, _isolation: isolated (any Actor)? = #isolation
    ) async throws -> Realm {
        Realm(try await RealmInstance.open(configuration, for: _isolation, isolation: _isolation))
    }

    /// Creates or migrates the file on another thread, and then passes `callback` a Realm that belongs to its queue.
    @discardableResult
    public static func asyncOpen(
        configuration: Configuration = .defaultConfiguration, callbackQueue: DispatchQueue = .main,
        callback: @escaping (Result<Realm, any Swift.Error>) -> Void
    ) -> AsyncOpenTask {
        let task = AsyncOpenTask()
        // It is called once, on the queue that the caller chose for it.
        nonisolated(unsafe) let callback = callback
        RealmInstance.prepare(configuration) { prepared in
            callbackQueue.async {
                guard !task.isCancelled else { return }
                callback(
                    prepared.flatMap { _ in Result { try Realm(configuration: configuration, queue: callbackQueue) } })
                withExtendedLifetime(prepared) {}
            }
        }
        return task
    }

    /// An opening that is under way.
    public struct AsyncOpenTask: Sendable {
        private let cancellation: SharedFlag = SharedFlag()

        fileprivate var isCancelled: Bool { cancellation.isSet.load(ordering: .relaxed) }

        /// Keeps the callback from being called. A migration that has begun runs to its end.
        public func cancel() {
            cancellation.isSet.store(true, ordering: .relaxed)
        }
    }
}

extension RealmInstance {
    fileprivate static func open(
        _ configuration: Realm.Configuration, for actor: (any Actor)?, isolation: isolated (any Actor)?
    ) async throws -> RealmInstance {
        try Task.checkCancellation()
        var file = preparedFile(for: configuration)
        if file == nil {
            file = try await withCheckedThrowingContinuation { continuation in
                prepare(configuration) { continuation.resume(with: $0) }
            }
        }
        defer { withExtendedLifetime(file) {} }
        try Task.checkCancellation()
        return try open(configuration, on: actor.map(Scheduler.running(on:)))
    }

    /// Does the slow part of opening, which may wait for the write lock, outside the cooperative pool. While the file
    /// that it gives is held, opening is quick.
    fileprivate static func prepare(
        _ configuration: Realm.Configuration,
        then completion: @escaping @Sendable (Result<SharedFile, any Error>) -> Void
    ) {
        Openers.run(for: configuration.fileURL?.path ?? configuration.inMemoryIdentifier ?? "") {
            completion(Result { try open(configuration, confinement: .thread(Caller.thread)).file })
        }
    }
}
