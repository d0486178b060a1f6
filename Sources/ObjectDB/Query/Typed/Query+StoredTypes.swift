// Enums and custom types are compared as they are stored. These give a query the stored type, and so its operations.

extension Query where T: PersistableEnum {
    /// The enum's raw value.
    public var rawValue: Query<T.RawValue> { .init(term) }
}

extension Query where T: OptionalProtocol, T.Wrapped: PersistableEnum {
    /// The enum's raw value, or nil.
    public var rawValue: Query<T.Wrapped.RawValue?> { .init(term) }
}

extension Query where T: RealmCollection, T.Element: PersistableEnum {
    /// The raw values of the elements.
    public var rawValue: Query<AnyRealmCollection<T.Element.RawValue>> { .init(term) }
}

extension Query where T: RealmCollection, T.Element: OptionalProtocol, T.Element.Wrapped: PersistableEnum {
    /// The raw values of the elements, nils included.
    public var rawValue: Query<AnyRealmCollection<T.Element.Wrapped.RawValue?>> { .init(term) }
}

extension Query where T: RealmKeyedCollection, T.Value: PersistableEnum {
    /// The map with raw values.
    public var rawValue: Query<Map<T.Key, T.Value.RawValue>> { .init(term) }
}

extension Query where T: RealmKeyedCollection, T.Value: OptionalProtocol, T.Value.Wrapped: PersistableEnum {
    /// The map with raw values, nils included.
    public var rawValue: Query<Map<T.Key, T.Value.Wrapped.RawValue?>> { .init(term) }
}

extension Query where T: RealmCollectionValue {
    /// The value as it is stored.
    public var persistableValue: Query<T.PersistedType> { .init(term) }
}

extension Query where T: RealmCollection {
    /// The elements as they are stored.
    public var persistableValue: Query<AnyRealmCollection<T.Element.PersistedType>> { .init(term) }
}

extension Query where T: RealmKeyedCollection {
    /// The map as it is stored.
    public var persistableValue: Query<Map<T.Key, T.Value.PersistedType>> { .init(term) }
}
