/// A type whose objects a Realm can list.
public protocol RealmFetchable: RealmCollectionValue {
    /// The name of the class in a schema.
    static func className() -> String
    static var _objectType: ObjectBase.Type { get }
}

extension Object: RealmFetchable {
    public static var _objectType: ObjectBase.Type { self }
}
