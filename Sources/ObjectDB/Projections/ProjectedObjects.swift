import ObjectDBCore

/// What lies behind a ``ProjectedCollection``, whose type does not say which class the objects have.
protocol ProjectedObjects<Value> {
    associatedtype Value: RealmCollectionValue

    var objects: any RealmCollection { get }
    var locator: _Locator<Any>? { get }

    func value(at position: Int) -> Value
    func set(_ value: Value, at position: Int)
    func changeSource(keyPaths: [String]?) -> _ChangeSource<RealmCollectionChange<ProjectedCollection<Value>>>
}

struct PropertyOfObjects<Element: ObjectBase, Value: RealmCollectionValue>: ProjectedObjects {
    let elements: AnyRealmCollection<Element>
    let keyPath: KeyPath<Element, Value>

    var objects: any RealmCollection { elements }

    var locator: _Locator<Any>? {
        elements._locator?.map { [project] in ($0 as? AnyRealmCollection<Element>).map(project) }
    }

    func value(at position: Int) -> Value { elements[position][keyPath: keyPath] }

    func set(_ value: Value, at position: Int) { keyPath.write(value, in: elements[position]) }

    func changeSource(keyPaths: [String]?) -> _ChangeSource<RealmCollectionChange<ProjectedCollection<Value>>> {
        let source = elements._changeSource(keyPaths: keyPaths)
        return _ChangeSource(
            realm: source.realm,
            begin: { [project] (realm: RealmInstance) throws(DatabaseError) in
                let changes = try source.begin(realm)
                return Observation(observer: changes.observer) {
                    switch changes.next() {
                    case .initial(let objects): .initial(project(objects))
                    case .update(let objects, let deletions, let insertions, let modifications):
                        .update(
                            project(objects), deletions: deletions, insertions: insertions, modifications: modifications
                        )
                    case .error(let error): .error(error)
                    case nil: nil
                    }
                }
            },
            failure: { .error($0) })
    }

    /// Gives the same property of other objects, without holding on to these or their Realm.
    private var project: (AnyRealmCollection<Element>) -> ProjectedCollection<Value> {
        { [keyPath] in ProjectedCollection(PropertyOfObjects(elements: $0, keyPath: keyPath)) }
    }
}
