import ObjectDBCore

extension Realm {
    /// Deletes an object, with its embedded objects and whatever its cascade rules reach.
    ///
    /// Links to it become nil, and lists and sets drop it. It traps unless the object is one of this Realm's.
    /// - Complexity: In proportion to the object's links, and not to the size of the Realm.
    public func delete(_ object: ObjectBase) {
        delete(CollectionOfOne(object))
    }

    /// Deletes the objects at once, which is faster than one by one.
    public func delete<S: Sequence>(_ objects: S) where S.Element: ObjectBase {
        instance.change("A Realm") {
            let leaving: [ObjectBase] = Array(objects)
            instance.session.catalog.delete(leaving.compactMap(rowToDelete))
            for object in leaving { object.wasDeleted = true }
        }
    }

    /// Deletes the objects in the list. To only take them out of it, use `removeAll()`.
    public func delete<Element: ObjectBase>(_ objects: List<Element>) {
        if let managed = objects.managed { delete(in: managed) } else { delete(Array(objects)) }
    }

    /// Deletes the objects in the results, without making an accessor for any of them.
    public func delete<Element: ObjectBase>(_ objects: Results<Element>) {
        if let managed = objects.managed { delete(in: managed) } else { delete(Array(objects)) }
    }

    /// Deletes the objects in the map. Their keys stay, with nil.
    public func delete<Key, Element: ObjectBase>(_ map: Map<Key, Element?>) {
        delete(map.values.compactMap { $0 })
    }

    /// Deletes every object of this Realm's classes.
    public func deleteAll() {
        instance.change("A Realm") {
            instance.session.catalog.deleteOwnRows(
                of: instance.classes.all.map { instance.binding(for: $0.type).storedClass })
        }
    }

    private func delete(in collection: ManagedCollection) {
        guard collection.realm === instance else {
            trap("\(collection.subject) belongs to another Realm. Delete its objects through that one.")
        }
        collection.change { instance.session.catalog.delete(matching: collection.matches) }
    }

    /// Nil for an object that was deleted through another accessor.
    private func rowToDelete(_ object: ObjectBase) -> RowID? {
        guard let handle = object.handle, object.realm?.instance === instance else {
            let cause = object.handle == nil ? "is unmanaged" : "is deleted already, or from another Realm"
            trap("An object of class '\(object.classInfo.name)' \(cause). A Realm can delete only its own objects.")
        }
        return handle.isLive ? handle.rowID : nil
    }
}
