import ObjectDBCore

extension Realm {
    /// Whether the Realm stays on one version for good, and may be read from any thread.
    public var isFrozen: Bool { instance.isFrozen }

    /// A Realm that stays on the current version, as does everything fetched from it.
    ///
    /// Inside a write, that is the version before the write. There is one frozen Realm for each version.
    /// - Complexity: It copies no data at first, and later keeps in memory what others change.
    public func freeze() -> Realm {
        isFrozen ? self : Realm(instance.access("A Realm") { instance.frozen() })
    }

    /// The live Realm of the calling thread or task. One that is open already is not refreshed.
    public func thaw() -> Realm { isFrozen ? Realm(reopening: configuration) : self }

    /// A frozen copy of `value`, as `value.freeze()` gives.
    public func freeze<Value: ThreadConfined>(_ value: Value) -> Value { value.freeze() }

    /// The live form of `value`, as `value.thaw()` gives.
    public func thaw<Value: ThreadConfined>(_ value: Value) -> Value? { value.thaw() }

    /// Rolls back any open write, lets go of the version being read, and invalidates the objects fetched so far.
    ///
    /// A live Realm moves to the newest version when it is next used. A frozen one cannot be used again, by anyone.
    public func invalidate() {
        instance.invalidate()
    }

    /// For callers that cannot throw, and whose file is known to be open.
    init(reopening configuration: Configuration) {
        do {
            try self.init(configuration: configuration)
        } catch {
            trap("A live Realm could not be opened for a frozen or thread-safe value. \(error)")
        }
    }
}

extension RealmInstance {
    fileprivate func frozen() -> RealmInstance {
        if migration != nil { trap("Objects cannot be frozen during a migration.") }
        session.settleVersion()
        let confinement: Confinement = .frozen(version: session.version)
        let key = cacheKey(for: confinement)
        if let shared = file.instances[key] { return shared }
        let copy = session.frozenCopy()
        copy.permitRebasing()
        let frozen = RealmInstance(
            file: file, session: copy, configuration: configuration, classes: classes, confinement: confinement)
        frozen.autorefresh = false
        return file.instances.insert(frozen, for: key, by: frozen.tether)
    }

    fileprivate func invalidate() {
        if migration != nil { trap("A Realm cannot be invalidated during its migration.") }
        guard let frozenLock else {
            checkCaller("A Realm")
            return session.release()
        }
        lanes?.close()
        frozenLock.withLock {
            file.instances.remove(self, for: cacheKey(for: confinement))
            session.release()
        }
    }

    private func cacheKey(for confinement: Confinement) -> SharedFile.InstanceKey {
        let setup = SharedFile.Setup(classes: classes, schemaVersion: configuration.schemaVersion)
        return SharedFile.InstanceKey(confinement: confinement, setup: setup, isReadOnly: configuration.readOnly)
    }
}
