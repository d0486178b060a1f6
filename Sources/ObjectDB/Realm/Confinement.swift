import Foundation

/// Who may use a Realm and everything that comes from it.
///
/// Every read of a property checks one, so the cases hold plain numbers, with nothing to retain. A ``Scheduler`` keeps
/// the addresses among them from being reused.
enum Confinement: Hashable, Sendable, BitwiseCopyable {
    /// The main thread and the main actor, which under an async `main` are not the same thing.
    case main
    case thread(Int)
    /// A task changes threads at any `await`, so a Realm opened in one belongs to the task.
    case task(UInt64)
    /// The queue that the Realm was first opened on, and the key that marks the one it was opened for.
    case queue(UInt, mark: UInt)
    case actor(UInt, executor: UInt)
    /// It belongs to no one. Callers read in ``FrozenLanes``, or through ``RealmInstance/access(_:_:)``.
    case frozen(version: UInt64)

    /// What a Realm opened here and now belongs to.
    static var current: Confinement {
        Confinement.main.admitsCaller ? .main : Caller.task.map(Confinement.task) ?? .thread(Caller.thread)
    }

    /// Whether the caller is the owner, and so needs no lock.
    @inline(__always)
    var admitsCaller: Bool {
        switch self {
        case .thread(let thread): Caller.thread == thread
        case .task(let task): Caller.task == task
        case .main: Caller.queue == Caller.mainQueue || Self.isIndirectlyOnMain
        case .queue(let queue, let mark): Caller.queue == queue || Caller.isOnQueue(markedWith: mark)
        case .actor(_, let executor): Caller.executor == executor
        case .frozen: false
        }
    }

    /// A caller that is certainly admitted, and needs no lock, for the paths that cannot afford `admitsCaller`.
    var usualCaller: Caller.Mark {
        switch self {
        case .thread(let thread): .thread(thread)
        case .task(let task): .task(task)
        case .main where Thread.isMainThread: .thread(Caller.thread)
        case .main: .queue(Caller.mainQueue)
        case .queue(let queue, _): .queue(queue)
        case .actor(_, let executor): .executor(executor)
        case .frozen: .nobody
        }
    }

    /// Nil for a live Realm.
    var frozenVersion: UInt64? { if case .frozen(let version) = self { version } else { nil } }

    /// Completes "… was used from the wrong thread or task."
    var advice: String {
        let remedy = "Open another Realm here, and pass objects by objectID or ThreadSafeReference, or frozen."
        return switch self {
        case .main: "It belongs to the main actor. \(remedy)"
        case .thread, .frozen: "It belongs to the thread that opened it. \(remedy)"
        case .queue: "It belongs to the queue that it was opened for. \(remedy)"
        case .actor: "It belongs to the actor that it was opened for. \(remedy)"
        case .task:
            "A Realm opened inside a task belongs to that task. Open another Realm here, or, to keep one in an actor, "
                + "open it with Realm(actor:)."
        }
    }

    private static var isIndirectlyOnMain: Bool {
        Caller.isOnQueue(markedWith: UInt(bitPattern: ObjectIdentifier(DispatchQueue.mainQueueKey)))
            || Thread.isMainThread
    }
}
