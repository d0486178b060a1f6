import ObjectDB

/// A property to sort by, and the direction. Foundation has a type of this name too, so qualify it with the module.
public typealias SortDescriptor = ObjectDB.SortDescriptor

/// The earlier name of `SectionedResultsChange`.
public typealias RealmSectionedResultsChange = SectionedResultsChange

/// Goes through the sections of `SectionedResults`.
public typealias SectionedResultsIterator<Key: _Persistable & Hashable, Element: RealmCollectionValue> =
    SectionedResults<Key, Element>.Iterator

/// Goes through the members of a `ResultsSection`.
public typealias SectionIterator<Element: RealmCollectionValue> = IndexingIterator<[Element]>

/// A key of a `Map`, and its value.
public typealias SingleMapEntry<Key: _MapKey, Value: RealmCollectionValue> = Map<Key, Value>.Element

/// Goes through the entries of a `Map`.
public typealias RLMKeyValueIterator<Key: _MapKey, Value: RealmCollectionValue> = Map<Key, Value>.Iterator

/// The place of an entry in a `Map`. As in Realm, no member of a map takes or gives one.
public struct MapIndex {
    /// How many entries come before it.
    public var offset: UInt
}
