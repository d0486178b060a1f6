import Foundation
import ObjectDBCore

extension Realm {
    /// Names a queued write or commit, for ``cancelAsyncWrite(_:)``.
    public typealias AsyncTransactionId = UInt32

    /// Queues `block` to run in a write, on the Realm's own queue, actor or run loop, and then commits.
    /// - Parameters:
    ///   - block: Makes the changes.
    ///   - onComplete: Runs there once the write is on disk or has failed. Without it, a failure is logged.
    @discardableResult
    public func writeAsync(_ block: @escaping () -> Void, onComplete: (((any Swift.Error)?) -> Void)? = nil)
        -> AsyncTransactionId
    {
        beginAsyncWrite {
            block()
            if isInWriteTransaction { commitAsyncWrite(onComplete) }
        }
    }

    /// Queues `asyncWriteBlock` to run in a write, once the lock is free. Unless it commits, the write is rolled back.
    @discardableResult
    public func beginAsyncWrite(_ asyncWriteBlock: @escaping () -> Void) -> AsyncTransactionId {
        let id = instance.nextAsyncID()
        if instance.isOutsideItsRunLoop {
            trap(
                "A write was queued on a thread whose run loop is not running, so it might never be made. Use write, "
                    + "or open the Realm with Realm(queue:).")
        }
        instance.asyncWrites.blocks.append((id, asyncWriteBlock))
        instance.requestQueuedWrite()
        return id
    }

    /// Ends the open write, and flushes it to disk on another thread. Using the Realm meanwhile waits for that flush.
    ///
    /// On a thread whose run loop is not running, it flushes and calls `onComplete` before it returns.
    /// - Parameter allowGrouping: Lets the flush wait a few milliseconds, so that later commits can share it.
    /// - Parameter onComplete: Runs once the write is on disk or has failed. Without it, a failure is logged.
    @discardableResult
    public func commitAsyncWrite(allowGrouping: Bool = false, _ onComplete: (((any Swift.Error)?) -> Void)? = nil)
        -> AsyncTransactionId
    {
        let id = instance.nextAsyncID()
        instance.asyncWrites.completions[id] = onComplete
        instance.commitInBackground(id, lingering: allowGrouping)
        return id
    }

    /// Drops a block that has not begun. Given the id of a commit, it drops the completion, and not the changes.
    /// - Throws: Nothing. It is declared to throw because RealmSwift's is.
    public func cancelAsyncWrite(_ asyncTransactionId: AsyncTransactionId) throws {
        instance.checkCaller("A Realm")
        instance.asyncWrites.blocks.removeAll { $0.id == asyncTransactionId }
        instance.asyncWrites.completions[asyncTransactionId] = nil
    }

    /// Whether an asynchronous write is waiting, running or being flushed.
    public var isPerformingAsynchronousWriteOperations: Bool {
        if isFrozen { return false }
        instance.checkCaller("A Realm")
        return instance.asyncWrites.underWay > 0 || !instance.asyncWrites.blocks.isEmpty
    }
}

/// Names a queued write or commit, for ``Realm/cancelAsyncWrite(_:)``.
public typealias AsyncTransactionId = Realm.AsyncTransactionId

/// The state of a Realm's asynchronous writes.
struct AsyncWrites {
    /// The writes and commits that have left `blocks`, or were never in it, and are not over.
    var underWay: Int = 0
    /// The task that began the open write. Only its own writes nest in that.
    var writingTask: UInt64?
    fileprivate var blocks: ArraySlice<(id: Realm.AsyncTransactionId, run: () -> Void)> = []
    fileprivate var completions: [Realm.AsyncTransactionId: ((any Error)?) -> Void] = [:]
    /// One request serves the first block, so that they run in order.
    fileprivate var request: WriteRequest?
    /// Whether the next block may run before the last commit is on disk.
    fileprivate var allowsGrouping: Bool = false
    fileprivate var lastID: Realm.AsyncTransactionId = 0
}

extension RealmInstance {
    /// Whether work posted to a thread's Realm might never run, and so would keep it open for good.
    fileprivate var isOutsideItsRunLoop: Bool {
        if case .thread = confinement { RunLoop.current.currentMode == nil } else { false }
    }

    fileprivate func nextAsyncID() -> Realm.AsyncTransactionId {
        checkWritable()
        guard attachedMailbox() != nil else {
            trap("A queued write needs a Realm with a queue, an actor or a run loop. In a task, use asyncWrite.")
        }
        asyncWrites.lastID &+= 1
        return asyncWrites.lastID
    }

    /// - Parameter earlier: A request to go on with, which has its place in the line.
    fileprivate func requestQueuedWrite(reusing earlier: WriteRequest? = nil) {
        guard asyncWrites.request == nil, !asyncWrites.blocks.isEmpty else { return }
        let request = earlier ?? makeWriteRequest()
        let job = PendingJob(for: self)
        asyncWrites.request = request
        afterFlush(unless: asyncWrites.allowsGrouping) { request.whenReady { job.finish { $0.runQueuedWrite() } } }
    }

    private func runQueuedWrite() {
        guard let request = asyncWrites.request else { return }
        var isBegun = false
        do {
            if !asyncWrites.blocks.isEmpty { isBegun = try beginWrite(claiming: request) }
        } catch {
            session.beginFailedWrite(error)
            isBegun = true
        }
        asyncWrites.request = nil
        if asyncWrites.blocks.isEmpty { request.withdraw() }
        guard isBegun else { return requestQueuedWrite(reusing: request) }
        asyncWrites.underWay += 1
        asyncWrites.blocks.popFirst()?.run()
        asyncWrites.underWay -= 1
        session.rollBackAll()
        if asyncWrites.blocks.isEmpty { asyncWrites.blocks = [] }
        resumeOnceFlushed()
        requestQueuedWrite()
    }

    /// Ends the suspension of a write that saw others and was rolled back, for which no completion will come.
    func resumeOnceFlushed() {
        session.pendingCommit?.notify { [mailbox] _ in mailbox?.post { $0.resumeAfterFlush() } }
    }

    /// Calls `body` now, or on another thread once the Realm's writes are on disk, which keeps completions in order.
    private func afterFlush(unless isUrgent: Bool = false, _ body: @escaping @Sendable () -> Void) {
        guard !isUrgent, let commit = session.pendingCommit else { return body() }
        commit.notify { _ in body() }
    }

    fileprivate func commitInBackground(_ id: Realm.AsyncTransactionId, lingering: Bool) {
        asyncWrites.underWay += 1
        if isOutsideItsRunLoop { return complete(id) { try Realm(self).commitWrite() } }
        let job = PendingJob(for: self)
        asyncWrites.allowsGrouping = lingering
        do {
            let commit = try beginCommit(lingering: lingering)
            commit.notify { outcome in
                job.finish { realm in realm.complete(id) { try realm.finishCommit(outcome: outcome) } }
            }
        } catch {
            resumeOnceFlushed()
            afterFlush { job.finish { $0.complete(id) { throw error } } }
        }
    }

    private func complete(_ id: Realm.AsyncTransactionId, after finish: () throws -> Void) {
        var failure: (any Error)?
        do { try translatingErrors(finish) } catch { failure = error }
        asyncWrites.underWay -= 1
        if let completion = asyncWrites.completions.removeValue(forKey: id) {
            completion(failure)
        } else if let failure {
            Log.write(.error, "\(subject) lost an asynchronous write. \(failure)")
        }
    }
}

/// Keeps a Realm and its actor alive while work for it is away on another thread.
///
/// `@unchecked Sendable`: `realm` is touched, and let go of, only where that Realm may be used.
private final class PendingJob: @unchecked Sendable {
    private var realm: RealmInstance?
    private var owner: (any Actor)?
    private let mailbox: RealmMailbox?

    init(for realm: RealmInstance) {
        self.realm = realm
        mailbox = realm.mailbox
        owner = mailbox?.scheduler.owner()
    }

    func finish(_ work: @escaping RealmMailbox.Work) {
        mailbox?.post { [self] instance in
            work(instance)
            (realm, owner) = (nil, nil)
        }
    }
}
