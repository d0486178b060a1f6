import Glibc
import ObjectDBCore

// What happens soon after a change, on the context's own queue: the undo group ends, and the autosave runs.
// What is left when the program exits is saved then.

extension ModelContext {
    /// `@unchecked Sendable`: a context guards itself with its lock.
    private struct Reference: @unchecked Sendable {
        let context: ModelContext
    }

    /// `@unchecked Sendable`: as above.
    private struct WeakReference: @unchecked Sendable {
        weak var context: ModelContext?
    }

    /// How long an exit waits for a context that another thread is using.
    private static let patienceAtExit: Duration = .seconds(10)
    private static let autosaving: Guarded<[WeakReference]> = Guarded([])
    private static let registerExitHandler: Void = { atexit { ModelContext.autosaveAtExit() } }()

    func beginAutosaving() {
        guard migration == nil else { return }
        if queue == nil, DispatchQueue.getSpecific(key: DispatchQueue.mainQueueKey) == true { run(on: .main) }
        Self.registerExitHandler
        let reference = WeakReference(context: self)
        Self.autosaving.withLock { references in
            // Doing it only when the array has to grow keeps the cost of a call constant.
            if references.count == references.capacity { references.removeAll { $0.context == nil } }
            references.append(reference)
        }
        if hasChanges { scheduleEndOfEvent() }
    }

    func scheduleEndOfEvent() {
        guard !isEventScheduled else { return }
        guard let queue else {
            guard autosaves, migration == nil else { return }
            // It stays set, so that the warning is given once.
            isEventScheduled = true
            return lock.afterwards {
                Log.write(.warn, "Only a context of the main actor or of a model actor can autosave. Call save().")
            }
        }
        isEventScheduled = true
        let reference = Reference(context: self)
        queue.async { reference.context.endEvent() }
    }

    private func endEvent() {
        let isDue = lock.withLock {
            isEventScheduled = false
            processPendingChanges()
            return autosaves && transactionDepth == 0
        }
        guard isDue else { return }
        do { try save() } catch { Log.write(.error, "Autosave failed, and the changes stay in the context: \(error)") }
    }

    private static func autosaveAtExit() {
        for context in autosaving.withLock({ $0 }).compactMap(\.context) {
            let deadline = ContinuousClock.now + patienceAtExit
            var isLocked = context.lock.tryLock()
            while !isLocked, .now < deadline {
                usleep(1000)
                isLocked = context.lock.tryLock()
            }
            guard isLocked else {
                Log.write(.error, "A context was in use when the program exited, so it could not autosave.")
                continue
            }
            let isDue = context.autosaves && context.hasChanges
            let isWhole = context.lock.depth == 1 && context.transactionDepth == 0
            context.lock.unlock()
            guard isDue else { continue }
            guard isWhole else {
                Log.write(
                    .error, "The program exited in the middle of a transaction or a save, whose changes are lost.")
                continue
            }
            do { try context.save() } catch {
                Log.write(.error, "Autosave failed at exit, and changes are lost: \(error)")
            }
        }
    }
}
