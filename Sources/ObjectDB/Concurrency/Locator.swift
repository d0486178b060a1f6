import ObjectDBCore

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

extension ObjectBase: ThreadConfined {
    public final var _locator: _Locator<Any>? {
        guard let handle else { return nil }
        let subject = "An object of class '\(classInfo.name)'"
        if !handle.realm.access(subject, { handle.isLive }) { trapInvalidated(subject) }
        return _Locator { [row = handle.rowID, isDynamic = handle.binding.isDynamic] realm in
            guard let table = realm.session.table(row.table), table.contains(row.key) else { return nil }
            return realm.binding(for: table, dynamic: isDynamic).makeAccessor(row.key)
        }
    }
}

extension ManagedCollection {
    var locator: _Locator<ManagedCollection> {
        let recipe = read { selection.recipe }
        return _Locator { [isDynamic, isWhole] realm in
            guard let selection = try? recipe.make(in: realm.session.catalog) else { return nil }
            let found = ManagedCollection(
                selection, in: realm, isDynamic: isDynamic, epoch: realm.session.rollbackCount, isWhole: isWhole)
            return isWhole && found.isInvalidated ? nil : found
        }
    }
}

extension Results {
    public var _locator: _Locator<Any>? { managed?.locator.map(Results.init(_:)) }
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
