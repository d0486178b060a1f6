/// The name of ``Object`` that apps use where they have an `Object` of their own.
public typealias RealmSwiftObject = Object

/// The name of ``EmbeddedObject`` that apps use where they have an `EmbeddedObject` of their own.
public typealias RealmSwiftEmbeddedObject = EmbeddedObject

/// What an enum in an `@objc dynamic` model adopted. It is not enough to be stored: adopt ``PersistableEnum``.
public protocol RealmEnum {}
