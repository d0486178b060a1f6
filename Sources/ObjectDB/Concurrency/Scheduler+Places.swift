internal import CRuntime
internal import CoreFoundation
import Foundation
import ObjectDBCore

extension Scheduler {
    private static let queues: WeakCache<ObjectIdentifier, Scheduler> = WeakCache()
    private static let runLoops: WeakCache<Int, Scheduler> = WeakCache()

    /// A source in the run loop of the thread that the main actor was last seen on.
    private static let mainSource: Guarded<(thread: Int, source: RunLoopSource)?> = Guarded(nil)

    /// It goes through the main queue, which is served under a run loop and under an async `main` alike.
    ///
    /// A job of that queue which turns a run loop to wait holds up the queue, so the loop is woken too.
    static let main: Scheduler = Scheduler(.main) { run in
        DispatchQueue.main.async(execute: run)
        wakeMainRunLoop()
    }

    /// Lets the main actor's work run in the caller's run loop. Under an async `main`, the actor changes threads.
    static func joinMainRunLoop() {
        guard mainSource.withLock({ $0?.thread }) != Caller.thread, canSpareRunLoop else { return }
        let joined = (Caller.thread, RunLoopSource())
        _ = mainSource.withLock { exchange(&$0, with: joined) }
        wakeMainRunLoop()
    }

    private static func wakeMainRunLoop() {
        // By the time that the loop turns, its thread may be working for someone else.
        mainSource.withLock { $0?.source }?.wake { if Confinement.main.admitsCaller { main.runJobs() } }
    }

    /// The caller must be running on `queue`.
    static func running(on queue: DispatchQueue) -> Scheduler {
        let key = ObjectIdentifier(queue)
        let scheduler = queue === DispatchQueue.main ? main : queues[key] ?? make(for: queue)
        guard scheduler.confinement.admitsCaller else { trapOff(queue) }
        return scheduler === main ? main : queues.insert(scheduler, for: key)
    }

    /// It does not keep the actor alive, since the actor usually keeps the Realm.
    static func running(on actor: any Actor) -> Scheduler {
        if actor is MainActor { return main }
        let confinement: Confinement = .actor(
            UInt(bitPattern: ObjectIdentifier(actor)), executor: Caller.identity(of: actor.unownedExecutor))
        let reference = ActorReference(actor)
        let owner: @Sendable () -> (any Actor)? = { reference.actor }
        return Scheduler(confinement, owner: owner) { run in
            guard let actor = reference.actor else { return }
            Task.detached(priority: .high) { await actor.perform(run) }
        }
    }

    /// The run loop of the calling thread, which it makes if there is none yet.
    static var currentRunLoop: Scheduler {
        if let known = runLoops[Caller.thread] { return known }
        let source = RunLoopSource()
        return runLoops.insert(Scheduler(.thread(Caller.thread), wake: { source.wake($0) }), for: Caller.thread)
    }

    /// A run loop costs its thread three descriptors, and Foundation stops the program if it cannot have them. Most
    /// threads never turn one, so they get it unasked only while the process is far from its limit.
    static var canSpareRunLoop: Bool {
        let lowestFree = open("/", O_RDONLY | O_CLOEXEC)
        defer { close(lowestFree) }
        return (0..<getdtablesize() / 4).contains(lowestFree)
    }

    private static func make(for queue: DispatchQueue) -> Scheduler {
        if queue.label.hasPrefix("com.apple.root.") { trapConcurrent(queue) }
        let mark = QueueMark(queue)
        guard Caller.isOnQueue(markedWith: mark.key) else { trapOff(queue) }
        if Caller.isOnConcurrentQueue { trapConcurrent(queue) }
        return Scheduler(.queue(mark.runningQueue, mark: mark.key)) { mark.queue.async(execute: $0) }
    }

    private static func trapOff(_ queue: DispatchQueue) -> Never {
        trap("A Realm for the queue '\(queue.label)' must be opened on that queue. Open it inside queue.async { }.")
    }

    private static func trapConcurrent(_ queue: DispatchQueue) -> Never {
        trap("A Realm cannot belong to '\(queue.label)', which is a concurrent queue. Use a serial one.")
    }
}

private final class ActorReference: Sendable {
    weak let actor: (any Actor)?
    /// It holds on to the memory, so that no later actor gets this one's address.
    private unowned let address: any Actor

    init(_ actor: any Actor) {
        self.actor = actor
        address = actor
    }
}

extension Actor {
    func perform(_ work: @Sendable () -> Void) { work() }
}

/// Marks a queue, so that code can tell that it runs on it or on a queue that targets it.
private final class QueueMark: Sendable {
    let queue: DispatchQueue
    /// The queue that was running when the mark was made. It is retained, so that its address stays its own.
    let runningQueue: UInt = Caller.queue
    private let specificKey: DispatchSpecificKey<Bool> = DispatchSpecificKey()

    init(_ queue: DispatchQueue) {
        self.queue = queue
        queue.setSpecific(key: specificKey, value: true)
        objectdb_retainQueue(runningQueue)
    }

    deinit {
        queue.setSpecific(key: specificKey, value: nil)
        objectdb_releaseQueue(runningQueue)
    }

    var key: UInt { UInt(bitPattern: ObjectIdentifier(specificKey)) }
}

/// Wakes the run loop of the thread that made it, and keeps that loop from exiting for lack of sources.
///
/// `@unchecked Sendable`: Core Foundation lets any thread use a run loop and its sources.
private final class RunLoopSource: @unchecked Sendable {
    /// The source owns it, and frees it. A block given to a run loop that never turns would never be freed.
    private final class Call: Sendable {
        let pending: Guarded<(@Sendable () -> Void)?> = Guarded(nil)
    }

    private let runLoop: CFRunLoop = CFRunLoopGetCurrent()
    private let source: CFRunLoopSource
    private let call: Call = Call()

    init() {
        var context = CFRunLoopSourceContext()
        context.info = Unmanaged.passRetained(call).toOpaque()
        context.release = { Unmanaged<Call>.fromOpaque($0!).release() }
        context.perform = { info in
            let call: Call = Unmanaged.fromOpaque(info!).takeUnretainedValue()
            call.pending.withLock { $0.take() }?()
        }
        source = CFRunLoopSourceCreate(nil, 0, &context)
        CFRunLoopAddSource(runLoop, source, kCFRunLoopCommonModes)
    }

    deinit {
        CFRunLoopSourceInvalidate(source)
    }

    func wake(_ run: @escaping @Sendable () -> Void) {
        call.pending.withLock { $0 = run }
        CFRunLoopSourceSignal(source)
        CFRunLoopWakeUp(runLoop)
    }
}
