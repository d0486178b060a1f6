import ObjectDBCore

// The way of every read and write of a managed object's property.

extension ObjectBase {
    @usableFromInline
    final func read(_ position: Int) -> _Datum {
        if let value = shortcut.read(position) { _Datum(value) } else { readThroughHandle(position) }
    }

    @usableFromInline
    final func write(_ datum: _Datum, to position: Int) {
        if case .scalar(let value) = datum.kind, shortcut.write(value, to: position) { return }
        writeThroughHandle(datum, to: position)
    }

    /// The commonest types skip the datum where the shortcut lets them.
    @usableFromInline
    final func readWord(_ position: Int) -> Int64? { shortcut.readWord(position) }

    @usableFromInline
    final func write(word: Int64, to position: Int) -> Bool { shortcut.write(word: word, to: position) }

    @inline(never)
    private func writeThroughHandle(_ datum: _Datum, to position: Int) {
        guard let handle else { return trapUnlessStandIn() }
        handle.realm.change(classInfo.qualifiedName(of: position)) { () throws(DatabaseError) in
            let binding = handle.binding
            guard handle.isLive else { return trapUnlessWriteHasFailed(at: position) }
            if position == binding.info.primaryKey, !handle.realm.session.defersPrimaryKeys {
                trap(
                    "\(binding.info.qualifiedName(of: position)) is a primary key, and cannot change once the object "
                        + "is added. Create a new object instead."
                )
            }
            if let value = datum.scalar, !binding.isCollection[position] {
                return try binding.columns[position].set(value, at: handle.row)
            }
            if binding.info.properties[position].isBacklinks {
                trap(
                    "\(binding.info.qualifiedName(of: position)) cannot be set. Change the links that it follows "
                        + "instead.")
            }
            var writer = ObjectWriter(realm: handle.realm)
            try writer.assign(datum, to: binding.columns[position], at: handle.row)
        }
    }

    /// The value of a property, whether the object is managed or not.
    final func datum(at position: Int) -> _Datum {
        handle == nil ? classInfo.slots[position].unmanagedDatum(in: self) : read(position)
    }

    /// The instance that a live object has for a collection property. Once made, it outlasts the object's deletion.
    ///
    /// Nil if the read must go the usual way, as those of a frozen object must, which any thread may make.
    final func keptCollection<Kept: AnyObject>(at position: Int, orMake make: (ManagedCollection) -> Kept) -> Kept? {
        guard handle?.realm.confinement.admitsCaller == true else { return nil }
        if let known = collections?.first(where: { $0.position == position }) { return known.collection as? Kept }
        guard let collection = read(position).managed.map(make) else { return nil }
        keep(collection, at: position)
        return collection
    }

    final func keep(_ collection: AnyObject, at position: Int) {
        if collections?.append((position, collection)) == nil { collections = [(position, collection)] }
    }

    /// Called when a stored value is not one of the property's type.
    @usableFromInline
    final func substitute<T: _Persistable>(forUnreadable position: Int) -> T {
        // After a storage failure parts of the write are gone, and the block must be able to reach its end.
        if handle?.realm.session.store.failure != nil, let standIn = T._makeDefault() { return standIn }
        if recorder != nil { return trapForMissingDefault(of: T.self) }
        trap(
            "\(classInfo.qualifiedName(of: position)) holds \(read(position).summary), which is not a valid \(T.self). "
                + "Make the property optional or wider, or change such values in a migration.")
    }

    @usableFromInline
    final func trapForMissingDefault<T>(of type: T.Type) -> T {
        trap("A property of '\(classInfo.name)' is of type \(type), which has no default. Declare it with a value.")
    }

    @inline(never)
    private func readThroughHandle(_ position: Int) -> _Datum {
        guard let handle else {
            trapUnlessStandIn()
            return recorder?.noteRead(of: position, in: self) ?? _Datum(.null)
        }
        // Models often define equality by their key, and comparing must never trap.
        if position == handle.binding.info.primaryKey, !handle.realm.confinement.admitsCaller || !handle.exists {
            return _Datum(handle.key)
        }
        if let datum = handle.realm.readInLane({ $0.read(position, of: handle) }) { return datum }
        return handle.realm.access(classInfo.qualifiedName(of: position)) {
            if handle.isLive { return handle.read(position) }
            trapUnlessWriteHasFailed(at: position)
            return _Datum(.null)
        }
    }

    private func trapUnlessStandIn() {
        guard recorder == nil else { return }
        trap(
            "An unmanaged '\(classInfo.name)' was given the @Persisted wrapper of a managed object, as in "
                + "`_name = other._name`. Assign the property itself instead.")
    }

    private func trapUnlessWriteHasFailed(at position: Int) {
        guard handle?.realm.session.store.failure == nil else { return }
        trap(
            "\(classInfo.qualifiedName(of: position)) was used, but its object was deleted, or added in a write that "
                + "was rolled back, or its Realm was invalidated. Check isInvalidated first.")
    }
}

extension ObjectBase: _PersistableInsideOptional, KeypathSortable {
    public typealias PersistedType = ObjectBase

    public static var _type: _PropertyType { _PropertyType(.link, objectType: self) }

    public static func _makeDefault() -> Self? { Self(_blank: ()) }

    public static func _from(_ datum: _Datum) -> Self? { datum.object as? Self }

    public final var _datum: _Datum { _Datum(object: self) }
}
