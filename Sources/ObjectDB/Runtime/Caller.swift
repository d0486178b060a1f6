internal import CRuntime
import Dispatch
import Synchronization

/// Says who is running, in a few nanoseconds, since every read of a property asks.
enum Caller {
    /// Someone who might be running, in a form that has nothing to retain.
    enum Mark {
        case thread(Int)
        case task(UInt64)
        /// These two are addresses of what someone else keeps alive.
        case queue(UInt)
        case executor(UInt)
        case nobody

        @inline(__always)
        var isRunning: Bool {
            switch self {
            case .thread(let thread): objectdb_threadNumber() == thread
            case .task(let task): Caller.task == task
            case .queue(let queue): Caller.queue == queue
            case .executor(let executor): Caller.executor == executor
            case .nobody: false
            }
        }
    }

    private static let threadCount: Atomic<Int> = Atomic(0)

    /// A positive number that no other thread has had. A `pthread_t` would not do: they are reused.
    static var thread: Int {
        if objectdb_threadNumber() == 0 { objectdb_setThreadNumber(threadCount.add(1, ordering: .relaxed).newValue) }
        return objectdb_threadNumber()
    }

    /// The id of the running task. Unlike its address, it is never reused.
    static var task: UInt64? { swift_task_getCurrent().map(swift_task_getJobTaskId) }

    /// The identity of the running serial executor, or zero.
    static var executor: UInt { objectdb_currentExecutor().identity }

    static func identity(of executor: UnownedSerialExecutor) -> UInt {
        unsafeBitCast(executor, to: ObjectDBExecutor.self).identity
    }

    /// The address of the running queue. A thread outside any queue gets that of a global one.
    static var queue: UInt { objectdb_currentQueue() }

    static var mainQueue: UInt { objectdb_mainQueue() }

    /// Whether the running queue, or one that it targets, has a value for the `DispatchSpecificKey` at `address`.
    static func isOnQueue(markedWith address: UInt) -> Bool {
        UnsafeRawPointer(bitPattern: address).flatMap(dispatch_get_specific) != nil
    }

    /// Whether the running queue was made with the `concurrent` attribute.
    static var isOnConcurrentQueue: Bool {
        let concurrent = DispatchQueue(label: "sample", attributes: .concurrent).sync { objectdb_currentQueueKind() }
        guard objectdb_currentQueueKind() == concurrent else { return false }
        guard DispatchQueue(label: "sample").sync(execute: { objectdb_currentQueueKind() }) != concurrent else {
            trap("This version of Dispatch lays out its queues in a way that ObjectDB does not know.")
        }
        return true
    }
}
