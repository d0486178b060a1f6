import Foundation

/// A thread that holds LMDB's write lock for a write that may end on another thread than it began on.
///
/// The lock is a mutex, which only its owner can release. A commit from elsewhere reports success and then hangs every
/// later writer. The reads and changes in between may come from any thread.
final class WriterThread: Sendable {
    /// `@unchecked Sendable`: the semaphores hand `job` back and forth, so only one side touches it at a time.
    private final class Mailbox: @unchecked Sendable {
        let posted: DispatchSemaphore = DispatchSemaphore(value: 0)
        let done: DispatchSemaphore = DispatchSemaphore(value: 0)
        var job: (() -> Void)?

        /// Runs the next job, and returns false when told to stop.
        func serve() -> Bool {
            posted.wait()
            guard job.take()?() != nil else { return false }
            done.signal()
            return true
        }
    }

    private let mailbox: Mailbox = Mailbox()

    init() {
        let thread = Thread { [mailbox] in
            while mailbox.serve() {}
        }
        thread.name = "ObjectDB writer"
        thread.start()
    }

    deinit {
        mailbox.posted.signal()
    }

    /// Runs `body` on `thread`, or right here if there is none, and waits for it.
    static func run<Value, Failure>(on thread: WriterThread?, _ body: () throws(Failure) -> Value) throws(Failure)
        -> Value
    {
        guard let mailbox = thread?.mailbox else { return try body() }
        var outcome: Result<Value, Failure>?
        func hand(over job: @escaping () -> Void) {
            mailbox.job = job
            mailbox.posted.signal()
            mailbox.done.wait()
        }
        withoutActuallyEscaping({ outcome = Result(catching: body) }, do: hand)
        return try outcome!.get()
    }
}
