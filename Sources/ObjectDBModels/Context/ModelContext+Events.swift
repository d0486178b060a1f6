import ObjectDBCore

// What happens soon after a change, on the context's own queue: the undo group ends, and the autosave runs.

extension ModelContext {
    /// `@unchecked Sendable`: the context is taken out only on the queue that it belongs to.
    private struct Reference: @unchecked Sendable {
        let context: ModelContext
    }

    func beginAutosaving() {
        let isOnMain = DispatchQueue.getSpecific(key: DispatchQueue.mainQueueKey) == true
        if queue == nil, migration == nil, isOnMain { run(on: .main) }
        if hasChanges { scheduleEndOfEvent() }
    }

    func scheduleEndOfEvent() {
        guard !isEventScheduled else { return }
        guard let queue else {
            guard autosaveEnabled, migration == nil else { return }
            // It stays set, so that the warning is given once.
            isEventScheduled = true
            return Log.write(.warn, "Only a context of the main actor or of a model actor can autosave. Call save().")
        }
        isEventScheduled = true
        let reference = Reference(context: self)
        queue.async { reference.context.endEvent() }
    }

    private func endEvent() {
        isEventScheduled = false
        processPendingChanges()
        guard autosaveEnabled else { return }
        do { try save() } catch { Log.write(.error, "Autosave failed, and the changes stay in the context: \(error)") }
    }
}
