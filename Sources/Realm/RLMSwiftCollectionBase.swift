import ObjectDB

/// A `List`, a `MutableSet` or a `Map`, whatever its elements are.
///
/// Apps cast a property's value to it to walk the links of any model. In Realm it is a class.
public protocol RLMSwiftCollectionBase: AnyObject {
    /// The elements without their type. For a map, the values.
    var _rlmCollection: any RLMCollection { get }
}

/// A live view of a collection, with untyped elements.
public protocol RLMCollection {
    /// The number of elements.
    var count: UInt { get }
    /// The element as `@Persisted` would give it. It traps if the index is out of range.
    func object(at index: UInt) -> Any
}

extension List: RLMSwiftCollectionBase {
    public var _rlmCollection: any RLMCollection { UntypedCollection(base: self) }
}

extension MutableSet: RLMSwiftCollectionBase {
    public var _rlmCollection: any RLMCollection { UntypedCollection(base: self) }
}

extension Map: RLMSwiftCollectionBase {
    public var _rlmCollection: any RLMCollection { UntypedCollection(base: _values) }
}

private struct UntypedCollection<Base: RealmCollection>: RLMCollection {
    let base: Base

    var count: UInt { UInt(base.count) }

    func object(at index: UInt) -> Any { base[Int(clamping: index)] }
}
