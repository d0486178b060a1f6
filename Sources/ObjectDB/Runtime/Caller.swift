internal import CRuntime
import Dispatch
import Glibc
import Synchronization

/// Says who is running, in a few nanoseconds, since every read of a property asks.
enum Caller {
    /// Someone who might be running, in a form that has nothing to retain.
    enum Mark {
        case thread(Int)
        case task(UInt64)
        /// The address of a `DispatchSpecificKey` that is set on the queue, and that someone else keeps alive.
        case queue(UnsafeRawPointer)
        case nobody

        @inline(__always)
        var isRunning: Bool {
            switch self {
            case .thread(let thread): Caller.thread == thread
            case .task(let task): Caller.task == task
            case .queue(let key): dispatch_get_specific(key) != nil
            case .nobody: false
            }
        }
    }

    private static let threadKey: pthread_key_t = {
        var key: pthread_key_t = 0
        pthread_key_create(&key, nil)
        return key
    }()
    private static let threadCount: Atomic<Int> = Atomic(0)

    /// A positive number that no other thread has had. A `pthread_t` would not do: they are reused.
    static var thread: Int {
        if let known: UnsafeMutableRawPointer = pthread_getspecific(threadKey) { return Int(bitPattern: known) }
        let number: Int = threadCount.add(1, ordering: .relaxed).newValue
        pthread_setspecific(threadKey, UnsafeRawPointer(bitPattern: number))
        return number
    }

    /// The id of the running task. Unlike its address, it is never reused.
    static var task: UInt64? { swift_task_getCurrent().map(swift_task_getJobTaskId) }

    /// Whether the running queue, or one that it targets, has a value for `key`.
    static func isOnQueue<Value>(markedWith key: DispatchSpecificKey<Value>) -> Bool {
        dispatch_get_specific(Unmanaged.passUnretained(key).toOpaque()) != nil
    }
}
