import ObjectDBCore

extension Realm {
    /// All the objects of a class, in creation order. Nothing is read until the results are.
    public func objects<Element: RealmFetchable>(_ type: Element.Type) -> Results<Element> {
        instance.access("A Realm") { results(of: instance.binding(for: type._objectType)) }
    }

    /// All the objects of the class called `typeName`, as dynamic objects.
    public func dynamicObjects(_ typeName: String) -> Results<DynamicObject> {
        instance.access("A Realm") { results(of: dynamicBinding(typeName)) }
    }

    /// The object with a primary key, or nil if there is none.
    ///
    /// It traps if the class has no primary key, or one of another type.
    /// - Complexity: O(log *n*)
    public func object<Element: Object, KeyType>(ofType type: Element.Type, forPrimaryKey key: KeyType) -> Element? {
        let key = _Datum(any: key)
        let found =
            instance.readInLane { $0.object(of: type, withPrimaryKey: key) }
            ?? instance.access("A Realm") { instance.binding(for: type).object(withPrimaryKey: key) }
        return found.map { unsafeDowncast($0, to: type) }
    }

    /// The object of the class called `typeName` with the given primary key, as a dynamic object.
    public func dynamicObject(ofType typeName: String, forPrimaryKey key: Any) -> DynamicObject? {
        instance.access("A Realm") {
            dynamicBinding(typeName).object(withPrimaryKey: _Datum(any: key)) as? DynamicObject
        }
    }

    /// The object that `id` names, or nil if it is deleted, of another class or from another file.
    public func object<Element: ObjectBase>(ofType type: Element.Type, id: ObjectID) -> Element? {
        instance.access("A Realm") {
            guard instance.file.database.recognizes(id.row, from: id.file),
                let table = instance.session.table(id.table),
                table.contains(id.key)
            else { return nil }
            return instance.binding(for: table, dynamic: type == DynamicObject.self).makeAccessor(id.key) as? Element
        }
    }

    private func dynamicBinding(_ typeName: String) -> ClassBinding {
        instance.binding(for: instance.storedClass(named: typeName), dynamic: true)
    }

    private func results<Element>(of binding: ClassBinding) -> Results<Element> {
        Results(ManagedCollection(Selection(binding.storedClass), in: instance, isDynamic: binding.isDynamic))
    }
}
