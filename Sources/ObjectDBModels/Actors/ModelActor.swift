/// An actor that owns a context. `@ModelActor` writes the conformance.
public protocol ModelActor: Actor {
    /// The container of the actor's context.
    nonisolated var modelContainer: ModelContainer { get }
    /// Runs the actor's code, and holds its context. It must be a ``SerialModelExecutor``.
    nonisolated var modelExecutor: any ModelExecutor { get }
}

extension ModelActor {
    /// Runs the actor's code on its model executor.
    public nonisolated var unownedExecutor: UnownedSerialExecutor {
        guard let executor = modelExecutor as? any SerialExecutor else {
            trap(
                "The modelExecutor of '\(Self.self)' must be a SerialModelExecutor, such as DefaultSerialModelExecutor."
            )
        }
        return executor.asUnownedSerialExecutor()
    }

    /// The actor's own context.
    public var modelContext: ModelContext { modelExecutor.modelContext }

    /// The object with that identifier, or nil if it is deleted or of another type.
    public subscript<T: PersistentModel>(id: PersistentIdentifier, as type: T.Type) -> T? {
        modelContext.find(id, of: T._modelClass, loading: true).flatMap { $0.isDeleted ? nil : $0 as? T }
    }
}

/// Runs the jobs that use a context.
public protocol ModelExecutor: Executor {
    /// The context that only this executor's jobs may use.
    var modelContext: ModelContext { get }
}

/// A model executor that runs one job at a time, as an actor needs.
public protocol SerialModelExecutor: ModelExecutor, SerialExecutor {}

/// Runs jobs on a queue of its own, never on the main thread. The context's autosaves and notifications run there too.
public final class DefaultSerialModelExecutor: SerialModelExecutor, @unchecked Sendable {
    public let modelContext: ModelContext
    // `@unchecked Sendable`: the context is for the jobs, which this runs one at a time.
    private let queue: DispatchQueue = DispatchQueue(label: "ObjectDB.ModelActor")

    /// Takes over a context, which no one else may use from now on.
    public init(modelContext: ModelContext) {
        self.modelContext = modelContext
        modelContext.run(on: queue)
    }

    /// Runs a job on the executor's queue, after those that came before it.
    public func enqueue(_ job: consuming ExecutorJob) {
        let job = UnownedJob(job)
        queue.async { job.runSynchronously(on: self.asUnownedSerialExecutor()) }
    }

    public func checkIsolated() {
        dispatchPrecondition(condition: .onQueue(queue))
    }
}
