import ObjectDBCore

extension Realm {
    /// What to do when an object being added has the primary key of one that is stored.
    public enum UpdatePolicy: Int, Sendable {
        /// Fail the write, with the reason `duplicateKey`.
        case error = 1
        /// Overwrite every property that is given. Observers see them all as changed.
        case all = 2
        /// Overwrite only the properties that differ.
        case modified = 3
    }

    /// Stores an unmanaged object, with every unmanaged object that it reaches. Those instances become managed.
    ///
    /// If that breaks a rule, such as a primary key's, the write goes on but throws at its commit.
    public func add(_ object: Object, update: UpdatePolicy = .error) {
        instance.change("A Realm") { () throws(DatabaseError) in
            var writer = ObjectWriter(realm: instance, policy: update)
            try writer.add(object)
        }
    }

    /// Stores each of the objects, with every unmanaged object that they reach.
    public func add<S: Sequence>(_ objects: S, update: UpdatePolicy = .error) where S.Element: Object {
        for object in objects { add(object, update: update) }
    }

    /// Stores a copy of `value`, and returns the managed object.
    ///
    /// - Parameters:
    ///   - type: The class of the object.
    ///   - value: A dictionary by property name, an array in property order, or an object to copy, from any Realm or
    ///     none. What it leaves out gets the default in a new object, and stays as it is in an updated one.
    ///   - update: What to do if the primary key is taken. Any policy but `error` traps on a class that has no key.
    /// - Returns: An unmanaged object if `value` does not suit the class. The write then throws at its commit.
    @discardableResult
    public func create<T: Object>(_ type: T.Type, value: Any = [String: Any](), update: UpdatePolicy = .error) -> T {
        create(value, update: update) { instance.binding(for: type) }
    }

    /// Stores a copy of `value` as an object of the class called `typeName`, as ``create(_:value:update:)`` does.
    @discardableResult
    public func dynamicCreate(
        _ typeName: String, value: Any = [String: Any](), update: UpdatePolicy = .error
    ) -> DynamicObject {
        create(value, update: update) { instance.binding(for: instance.storedClass(named: typeName), dynamic: true) }
    }

    private func create<T: Object>(_ value: Any, update: UpdatePolicy, as binding: () -> ClassBinding) -> T {
        let created = instance.change("A Realm") { () throws(DatabaseError) in
            let binding = binding()
            var writer = ObjectWriter(realm: instance, policy: update, copies: true)
            return binding.makeAccessor(try writer.create(from: _Datum(any: value), as: binding.storedClass))
        }
        return created as? T ?? T(_blank: ())
    }
}
