import Synchronization

/// A value behind a mutex, in a form that Thread Sanitizer can follow.
///
/// A contended `Mutex` changes hands in the kernel, unseen by the sanitizer, which then reports false races.
@usableFromInline
package struct Guarded<Value>: ~Copyable, Sendable {
    @usableFromInline let mutex: Mutex<Value>
    /// It repeats the ordering that the mutex gives, where the sanitizer sees it.
    @usableFromInline let handover: Atomic<Bool> = Atomic(false)

    package init(_ value: consuming sending Value) {
        mutex = Mutex(value)
    }

    @inlinable
    package borrowing func withLock<Result, Failure>(
        _ body: (inout sending Value) throws(Failure) -> sending Result
    ) throws(Failure) -> sending Result {
        try mutex.withLock { (value: inout sending Value) throws(Failure) -> sending Result in
            _ = handover.load(ordering: .acquiring)
            defer { handover.store(true, ordering: .releasing) }
            return try body(&value)
        }
    }
}
