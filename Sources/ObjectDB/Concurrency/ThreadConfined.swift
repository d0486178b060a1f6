import ObjectDBCore

/// A value that belongs to a Realm, and so to that Realm's thread, task, queue or actor.
public protocol ThreadConfined: SendableMetatype {
    /// Nil while the value is unmanaged.
    var realm: Realm? { get }
    /// Whether the value can no longer be read, because it or its owner was deleted.
    var isInvalidated: Bool { get }
    /// Whether the value never changes, and may be read from any thread.
    var isFrozen: Bool { get }
    /// A copy that stays as the value is now.
    func freeze() -> Self
    /// The live form of a frozen value, or nil if it has been deleted.
    func thaw() -> Self?
    /// Nil while the value is unmanaged.
    var _locator: _Locator<Any>? { get }
}

extension ThreadConfined {
    /// Whether the value never changes, and may be read from any thread.
    public var isFrozen: Bool { realm?.isFrozen ?? false }

    /// A copy that stays as the value is now, and may be read from any number of threads. It copies no data, but the
    /// file cannot reuse space for as long as it lives.
    ///
    /// Inside a write it gives the state before that write.
    public func freeze() -> Self {
        let (realm, locator): (Realm, _Locator<Self>) = requireManaged(to: "frozen")
        if realm.isFrozen { return self }
        guard let frozen: Self = locator.find(in: realm.freeze().instance) else {
            trap("A \(Self.self) cannot be frozen in the write that created it. Commit the write first.")
        }
        return frozen
    }

    /// The live value, in the Realm that ``Realm/thaw()`` gives, or nil if that Realm does not have it.
    public func thaw() -> Self? {
        let (realm, locator): (Realm, _Locator<Self>) = requireManaged(to: "thawed")
        return realm.isFrozen ? locator.find(in: realm.thaw().instance) : self
    }

    func requireManaged(to action: String) -> (Realm, _Locator<Self>) {
        guard let locator: _Locator<Self> = _locator?.map({ $0 as? Self }) else {
            trap("An unmanaged \(Self.self) cannot be \(action). Add its object to a Realm first.")
        }
        guard let realm else { trapInvalidated(Self.self) }
        return (realm, locator)
    }
}

/// Finds a value again in any Realm on its file, and holds on to none. It is public only for the compiler.
///
/// `@unchecked Sendable`: the search captures only ids and immutable descriptions of queries.
public struct _Locator<Value>: @unchecked Sendable {
    fileprivate let search: (RealmInstance) -> Value?

    func find(in realm: RealmInstance) -> Value? { realm.access("A Realm") { search(realm) } }

    func map<Other>(_ transform: @escaping (Value) -> Other?) -> _Locator<Other> {
        _Locator<Other> { [search] in search($0).flatMap(transform) }
    }
}

private func trapInvalidated(_ subject: Any) -> Never {
    trap("\(subject) is invalidated, and cannot be frozen, thawed or passed on. Check isInvalidated first.")
}

extension ObjectBase: ThreadConfined {
    public final var _locator: _Locator<Any>? {
        guard let handle else { return nil }
        let subject: String = "An object of class '\(classInfo.name)'"
        if !handle.realm.access(subject, { handle.isLive }) { trapInvalidated(subject) }
        return _Locator { [row = handle.rowID, isDynamic = handle.binding.isDynamic] realm in
            guard let table: Table = realm.session.table(row.table), table.contains(row.key) else { return nil }
            return realm.binding(for: table, dynamic: isDynamic).makeAccessor(row.key)
        }
    }
}

extension ManagedCollection {
    var locator: _Locator<ManagedCollection> {
        let recipe: Selection.Recipe = read { selection.recipe }
        return _Locator { [isDynamic, isWhole] realm in
            guard let selection: Selection = try? recipe.make(in: realm.session) else { return nil }
            let found: ManagedCollection = ManagedCollection(
                selection, in: realm, isDynamic: isDynamic, epoch: realm.session.rollbackCount, isWhole: isWhole)
            return isWhole && found.isInvalidated ? nil : found
        }
    }
}

extension Results {
    public var _locator: _Locator<Any>? { collection.locator.map(Results.init) }
}

extension List {
    public var _locator: _Locator<Any>? { managed?.locator.map(List.init(managed:)) }
}

extension MutableSet {
    public var _locator: _Locator<Any>? { managed?.locator.map(MutableSet.init(managed:)) }
}

extension Map {
    public var _locator: _Locator<Any>? { managed?.locator.map(Map.init(managed:)) }
}

extension LinkingObjects {
    public var _locator: _Locator<Any>? { managed?.locator.map(LinkingObjects.init(managed:)) }
}

extension AnyRealmCollection {
    public var _locator: _Locator<Any>? { locateBase() }
}

extension SectionedResults {
    public var _locator: _Locator<Any>? { sectioning.locator.map(SectionedResults.init) }
}

extension ResultsSection {
    public var _locator: _Locator<Any>? {
        sectioning.locator.map { [key] in ResultsSection(key: key, in: $0) }
    }
}
