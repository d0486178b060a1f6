import ObjectDBCore

/// What `projectTo` gives. Each property of the objects is a member of it, which gives a ``ProjectedCollection``.
@dynamicMemberLookup
public struct CollectionElementMapper<Element: ObjectBase> {
    fileprivate let objects: AnyRealmCollection<Element>

    /// The property of each of the objects.
    public subscript<Value>(dynamicMember member: KeyPath<Element, Value>) -> ProjectedCollection<Value> {
        // A key path through here is named by what it reads, and the property is a part of that name.
        if objects.realm == nil { _ = objects.first?.asStandIn?[keyPath: member] }
        return ProjectedCollection(PropertyOfObjects(elements: objects, keyPath: member))
    }
}

extension List where Element: ObjectBase {
    /// Leads to one property of each object, as in `@Projected(\Person.dogs.projectTo.name)`.
    public var projectTo: CollectionElementMapper<Element> {
        CollectionElementMapper(objects: AnyRealmCollection(self))
    }
}

extension MutableSet where Element: ObjectBase {
    /// Leads to one property of each object, as in `@Projected(\Person.friends.projectTo.name)`.
    public var projectTo: CollectionElementMapper<Element> {
        CollectionElementMapper(objects: AnyRealmCollection(self))
    }
}
