import Foundation

/// Who may use a Realm and everything that comes from it.
enum Confinement: Hashable, Sendable {
    /// The main thread and the main actor, which under an async `main` are not the same thing.
    case main
    case thread(Int)
    /// A task changes threads at any `await`, so a Realm opened in one belongs to the task.
    case task(UInt64)

    private static let mainQueueMark: DispatchSpecificKey<Bool> = {
        let key: DispatchSpecificKey<Bool> = DispatchSpecificKey()
        DispatchQueue.main.setSpecific(key: key, value: true)
        return key
    }()

    /// What a Realm opened here and now belongs to.
    static var current: Confinement {
        Confinement.main.admitsCaller ? .main : Caller.task.map(Confinement.task) ?? .thread(Caller.thread)
    }

    @inline(__always)
    var admitsCaller: Bool {
        switch self {
        case .thread(let thread): Caller.thread == thread
        case .task(let task): Caller.task == task
        case .main: Caller.isOnQueue(markedWith: Self.mainQueueMark) || Thread.isMainThread
        }
    }

    /// A caller that is certainly admitted, and needs no lock, for the paths that cannot afford `admitsCaller`.
    var usualCaller: Caller.Mark {
        switch self {
        case .thread(let thread): .thread(thread)
        case .task(let task): .task(task)
        case .main where Thread.isMainThread: .thread(Caller.thread)
        case .main: .queue(Unmanaged.passUnretained(Self.mainQueueMark).toOpaque())
        }
    }

    /// Completes "… was used from the wrong thread or task."
    var advice: String {
        switch self {
        case .main: "It belongs to the main actor. Open another Realm here, and fetch objects again by their objectID."
        case .thread:
            "It belongs to the thread that opened it. Open another Realm here, and fetch objects again by their objectID."
        case .task:
            "A Realm opened inside a task belongs to that task. Open another Realm here, or, to keep one in an actor, "
                + "open it with Realm(actor:)."
        }
    }
}
