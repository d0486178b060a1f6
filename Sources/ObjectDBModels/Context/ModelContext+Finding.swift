import ObjectDBCore

extension ModelContext {
    /// The object with that identifier. If there is none, it is one whose `isDeleted` is true.
    ///
    /// It counts as a fetch, and traps if the identifier's class is not in the schema.
    public func model(for id: PersistentIdentifier) -> any PersistentModel {
        guard let type = contents.schema.classes.first(where: { $0.name == id.entityName }) else {
            trap("'\(id.entityName)' is not in this container's schema, so model(for:) cannot find \(id).")
        }
        return find(id, of: type, loading: true) ?? type.makeMissing(identifier: id.value)
    }

    /// The object with that identifier, if the context has it in memory.
    public func registeredModel<T: PersistentModel>(for id: PersistentIdentifier) -> T? {
        find(id, of: T._modelClass, loading: false) as? T
    }

    /// Loading an object counts as a fetch.
    func find(_ id: PersistentIdentifier, of member: _ModelClass, loading: Bool) -> AnyModel? {
        lock.withLock {
            let type: _ModelClass = member.root
            let isOfHierarchy =
                member.name == id.entityName
                || contents.schema.classes.contains { $0.root === type && $0.name == id.entityName }
            guard isOfHierarchy, let view = try? loading ? freshView(for: type) : view(for: type) else {
                return nil
            }
            let (binding, registry) = (view[type], view.registry(of: type))
            let identifier = view.store.aliases.resolve(id.value)
            return view.read {
                guard let row = binding.table.row(withPrimaryKey: .objectId(identifier)) else {
                    return view.pending.unsavedKey(for: identifier).flatMap { registry[$0] }
                }
                return loading ? view.model(type, at: row, in: binding, registry) : registry[row]
            }
        }
    }
}
