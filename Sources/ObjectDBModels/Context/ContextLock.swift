import Glibc

/// Guards a context and its models, so that using a model on the wrong thread corrupts nothing. It is recursive.
///
/// A thread that holds a context's lock may take that of a model with no context, but not the other way round.
///
/// `@unchecked Sendable`: `mutex` guards the rest.
final class ContextLock: @unchecked Sendable {
    private static let shared: [ContextLock] = (0..<16).map { _ in ContextLock() }

    /// Stands in for the signals of objects that no one has observed yet.
    private var spareSignals: Signals?
    /// How often the thread that holds the lock has taken it.
    private(set) var depth: Int = 0
    private var deferred: [() -> Void] = []
    private let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)

    init() {
        var attributes = pthread_mutexattr_t()
        pthread_mutexattr_init(&attributes)
        pthread_mutexattr_settype(&attributes, Int32(PTHREAD_MUTEX_RECURSIVE))
        pthread_mutex_init(mutex, &attributes)
    }

    deinit {
        pthread_mutex_destroy(mutex)
        mutex.deallocate()
    }

    /// A lock that lasts for ever, for the models that this thread makes. Other threads mostly get other ones.
    static var ofThisThread: ContextLock {
        shared[Int((UInt64(pthread_self()) &* 0x9e37_79b9_7f4a_7c15) >> 60)]
    }

    @inline(__always)
    func lock() {
        pthread_mutex_lock(mutex)
        depth += 1
    }

    /// - Returns: False if another thread holds the lock.
    func tryLock() -> Bool {
        guard pthread_mutex_trylock(mutex) == 0 else { return false }
        depth += 1
        return true
    }

    @inline(__always)
    func unlock() {
        depth -= 1
        if depth == 0, !deferred.isEmpty { unlockAndRunDeferred() } else { pthread_mutex_unlock(mutex) }
    }

    @inline(__always)
    func withLock<Result>(_ body: () throws -> Result) rethrows -> Result {
        lock()
        defer { unlock() }
        return try body()
    }

    /// Reports a read of an object that has no signals. If someone is tracking it, the object gets the ones used.
    @inline(__always)
    func isTrackingReads(of slot: Int, for state: _ModelState) -> Bool {
        if spareSignals == nil { spareSignals = Signals() }
        guard spareSignals.map(Unmanaged.passUnretained)?._withUnsafeGuaranteedRef({ $0.didRead(slot) }) == true else {
            return false
        }
        state.signals = spareSignals.take()
        return true
    }

    /// Runs the program's own code once the lock is free, when the context is whole again and no one waits for it.
    func afterwards(_ work: @escaping () -> Void) {
        deferred.append(work)
    }

    private func unlockAndRunDeferred() {
        let due = exchange(&deferred, with: [])
        pthread_mutex_unlock(mutex)
        for work in due { work() }
    }
}
