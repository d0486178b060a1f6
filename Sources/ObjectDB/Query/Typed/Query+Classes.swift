import ObjectDBCore

extension Query where T: Object {
    /// Whether the object is of a class in its polymorphic hierarchy, or of a subclass of that.
    public func `is`<Subclass: Object>(_ type: Subclass.Type) -> Query<Bool> { isObject(of: type) }

    /// The object if it is of a subclass, and otherwise nil. It leads on to the subclass's properties.
    public func `as`<Subclass: Object>(_ type: Subclass.Type) -> Query<Subclass?> { cast(to: type) }
}

extension Query where T: OptionalProtocol, T.Wrapped: Object {
    /// Whether the link leads to an object of a class in its polymorphic hierarchy, or of a subclass of that.
    public func `is`<Subclass: Object>(_ type: Subclass.Type) -> Query<Bool> { isObject(of: type) }

    /// The linked object if it is of a subclass, and otherwise nil. It leads on to the subclass's properties.
    public func `as`<Subclass: Object>(_ type: Subclass.Type) -> Query<Subclass?> { cast(to: type) }
}

extension Query where T: RealmCollection, T.Element: Object {
    /// Whether an element is of a class in its polymorphic hierarchy, or of a subclass of that.
    public func `is`<Subclass: Object>(_ type: Subclass.Type) -> Query<Bool> { isObject(of: type) }

    /// Each element if it is of a subclass, and otherwise nil. It leads on to the subclass's properties.
    public func `as`<Subclass: Object>(_ type: Subclass.Type) -> Query<Subclass?> { cast(to: type) }
}

extension Query {
    private func cast<Subclass: Object>(to type: Subclass.Type) -> Query<Subclass?> {
        extended { $0.append([.property(type.className())]) }
    }

    private func isObject(of type: (some Object).Type) -> Query<Bool> {
        cast(to: type).compared(.notEqual, with: .constant(_Datum(.null)))
    }
}
