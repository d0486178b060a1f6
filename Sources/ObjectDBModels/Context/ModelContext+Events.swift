import ObjectDBCore

// What happens soon after a change, on the context's own queue: the undo group ends, and the autosave runs.

extension ModelContext {
    /// `@unchecked Sendable`: the context is taken out only on the queue that it belongs to.
    private struct Reference: @unchecked Sendable {
        let context: ModelContext
    }

    /// The main actor is not always on the main thread, but it is always on the main queue.
    private static let mainQueueKey: DispatchSpecificKey<Bool> = {
        let key: DispatchSpecificKey<Bool> = DispatchSpecificKey()
        DispatchQueue.main.setSpecific(key: key, value: true)
        return key
    }()

    func beginAutosaving() {
        if queue == nil, migration == nil, DispatchQueue.getSpecific(key: Self.mainQueueKey) == true { run(on: .main) }
        if hasChanges { scheduleEndOfEvent() }
    }

    func scheduleEndOfEvent() {
        guard !isEventScheduled else { return }
        guard let queue else {
            if autosaveEnabled, migration == nil, pending.count == 1 {
                Log.write(
                    .warn, "A context that is not on the main actor or in a model actor cannot autosave. Call save().")
            }
            return
        }
        isEventScheduled = true
        let reference: Reference = Reference(context: self)
        queue.async { reference.context.endEvent() }
    }

    private func endEvent() {
        isEventScheduled = false
        processPendingChanges()
        guard autosaveEnabled else { return }
        do { try save() } catch { Log.write(.error, "Autosave failed, and the changes stay in the context: \(error)") }
    }
}
