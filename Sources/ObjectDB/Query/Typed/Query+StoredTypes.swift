// Enums and custom types are compared as they are stored. These give a query the stored type, and so its operations.

extension Query where T: PersistableEnum {
    public var rawValue: Query<T.RawValue> { .init(term) }
}

extension Query where T: OptionalProtocol, T.Wrapped: PersistableEnum {
    public var rawValue: Query<T.Wrapped.RawValue?> { .init(term) }
}

extension Query where T: RealmCollection, T.Element: PersistableEnum {
    public var rawValue: Query<AnyRealmCollection<T.Element.RawValue>> { .init(term) }
}

extension Query where T: RealmCollection, T.Element: OptionalProtocol, T.Element.Wrapped: PersistableEnum {
    public var rawValue: Query<AnyRealmCollection<T.Element.Wrapped.RawValue?>> { .init(term) }
}

extension Query where T: RealmKeyedCollection, T.Value: PersistableEnum {
    public var rawValue: Query<Map<T.Key, T.Value.RawValue>> { .init(term) }
}

extension Query where T: RealmKeyedCollection, T.Value: OptionalProtocol, T.Value.Wrapped: PersistableEnum {
    public var rawValue: Query<Map<T.Key, T.Value.Wrapped.RawValue?>> { .init(term) }
}

extension Query where T: RealmCollectionValue {
    public var persistableValue: Query<T.PersistedType> { .init(term) }
}

extension Query where T: RealmCollection {
    public var persistableValue: Query<AnyRealmCollection<T.Element.PersistedType>> { .init(term) }
}

extension Query where T: RealmKeyedCollection {
    public var persistableValue: Query<Map<T.Key, T.Value.PersistedType>> { .init(term) }
}
