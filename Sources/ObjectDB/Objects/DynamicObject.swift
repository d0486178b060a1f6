/// An object whose properties are reached by name, for code that does not have its class.
///
/// A link reads as an object of its model class if the Realm has one, except in a migration. The elements of a
/// collection are always dynamic.
///
/// ```swift
/// for dog in realm.dynamicObjects("Dog").filter("age > 3") {
///     print(dog["name"] as? String ?? "")
/// }
/// ```
@dynamicMemberLookup
public final class DynamicObject: Object {
    /// The property of that name, as the subscript gives it.
    public subscript(dynamicMember member: String) -> Any? {
        get { self[member] }
        set { self[member] = newValue }
    }

    /// The property of that name, as the subscript gives it.
    public func value(forUndefinedKey key: String) -> Any? { self[key] }

    /// Sets the property of that name, as the subscript does.
    public func setValue(_ value: Any?, forUndefinedKey key: String) { self[key] = value }

    /// The value of the property called `key`, which in a migration may also be one that the model lacks.
    ///
    /// The one unmanaged dynamic object is what a failed `dynamicCreate` returns. It reads as nil and ignores changes,
    /// so that the write can reach its end and throw.
    public override subscript(key: String) -> Any? {
        get {
            guard let handle else { return nil }
            guard let migration = handle.realm.migration else { return super[key] }
            return migration.value(named: key, of: handle.binding, at: handle.row)
        }
        set {
            guard let handle else { return }
            guard let migration = handle.realm.migration else {
                super[key] = newValue
                return
            }
            migration.setValue(newValue, named: key, of: handle.binding, at: handle.row)
        }
    }
}
