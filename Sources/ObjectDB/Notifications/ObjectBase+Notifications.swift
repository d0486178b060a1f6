import Foundation
import ObjectDBCore

/// What an observer of an object is told.
///
/// ```swift
/// let dog = realm.objects(Dog.self)[0]
/// let token = dog.observe { change in
///     if case .change(_, let properties) = change { print(properties.map(\.name)) }
/// }
/// ```
public enum ObjectChange<T> {
    /// The Realm could not be opened on the observer's queue or actor.
    case error(_ error: NSError)
    /// The properties that changed, in the order that the class declares them.
    case change(_: T, _: [PropertyChange])
    /// The object was deleted, and no change follows.
    case deleted

    var isDeletion: Bool { if case .deleted = self { true } else { false } }
}

/// A change to one property of an observed object.
public struct PropertyChange {
    /// The property's name in the model.
    public let name: String
    /// The value before the change, with `NSNull` for a stored nil.
    ///
    /// It is nil if the observer's own Realm made the change, and for a collection.
    public let oldValue: Any?
    /// The value after the change, with `NSNull` for a stored nil. It is nil for a collection.
    public let newValue: Any?
}

extension ObjectBase {
    /// Calls `block` after commits that change or delete the object. There is no first call.
    /// - Parameter keyPaths: The only properties that count, at any depth. A change further along a path is reported
    ///   under its first property. Without them, the object's own properties count, and no links are followed.
    /// - Parameter queue: A serial queue to be called on, with values that belong to a Realm there.
    /// - Parameter block: Runs for as long as the token is kept.
    public func observe<T: ObjectBase>(
        keyPaths: [String]? = nil, on queue: DispatchQueue? = nil, _ block: @escaping (ObjectChange<T>) -> Void
    ) -> NotificationToken {
        changeSource(keyPaths: keyPaths).observe(on: queue, block)
    }

    /// Calls `block` after commits that change the properties at `keyPaths`, or delete the object.
    public func observe<T: ObjectBase>(
        keyPaths: [PartialKeyPath<T>], on queue: DispatchQueue? = nil, _ block: @escaping (ObjectChange<T>) -> Void
    ) -> NotificationToken {
        observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: queue, block)
    }

    /// Calls `block` on `actor`, with values that belong to a Realm there. The token does not keep the actor alive.
    ///
    /// In a task that is cancelled, nothing is observed and the token comes back invalidated.
    @_documentation(visibility: public)
    public func observe<A: Actor, T: ObjectBase>(
        keyPaths: [String]? = nil, on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, ObjectChange<T>) -> Void
    ) async -> NotificationToken {
        await changeSource(keyPaths: keyPaths).observe(on: actor, isolation: _isolation, block)
    }

    /// Calls `block` on `actor` after commits that change the properties at `keyPaths`, or delete the object.
    @_documentation(visibility: public)
    public func observe<A: Actor, T: ObjectBase>(
        keyPaths: [PartialKeyPath<T>], on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, ObjectChange<T>) -> Void
    ) async -> NotificationToken {
        await observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: actor, _isolation: _isolation, block)
    }

    final func changeSource<T: ObjectBase>(keyPaths: [String]?) -> _ChangeSource<ObjectChange<T>> {
        let name = classInfo.name
        guard let handle else { trap("An unmanaged '\(name)' cannot be observed. Add it to a Realm first.") }
        guard handle.realm.access("An object of class '\(name)'", { handle.isLive }) else {
            trap("A deleted '\(name)' cannot be observed. Check isInvalidated first.")
        }
        guard let original = self as? T else { trap("A '\(name)' cannot be observed as a '\(T.self)'.") }
        let row = handle.rowID
        let (isDynamic, classID) = (handle.binding.isDynamic, handle.binding.storedClass.id)
        var source: _ChangeSource<ObjectChange<T>> = _ChangeSource(realm: handle.realm) {
            (realm: RealmInstance) throws(DatabaseError) in
            guard let storedClass = realm.session.table(row.table)?.storedClass(classID) else {
                throw DatabaseError(.schemaMismatch, "The class '\(name)' is no longer in the file.")
            }
            let key: Value = handle.key
            let fetch: () -> T? = {
                realm.binding(for: storedClass, dynamic: isDynamic).makeAccessor(row.key, key: key) as? T
            }
            guard var object: T = realm === handle.realm ? original : fetch() else {
                throw DatabaseError(.schemaMismatch, "The class '\(name)' is not in the schema.")
            }
            let observer: ObjectObserver = try ObjectObserver(row.key, of: storedClass, keyPaths: keyPaths)
            var observation: Observation<ObjectChange<T>> = Observation(observer: observer) {
                switch observer.takeEvent() {
                case .changed(let changes):
                    // The observation outlives `invalidate()`, which the accessor does not.
                    if object.handle?.isLive == false { object = fetch() ?? object }
                    return .change(object, object.describe(changes))
                case .deleted: return .deleted
                case nil: return nil
                }
            }
            observation.isLast = \.isDeletion
            return observation
        }
        source.failure = ObjectChange.error
        return source
    }

    private func describe(_ changes: [ObjectObserver.Change]) -> [PropertyChange] {
        guard let handle else { return [] }
        let realm = handle.realm
        return classInfo.properties.enumerated().compactMap { position, property in
            let change: ObjectObserver.Change? = changes.first {
                switch $0.member {
                case .column(let column): !property.isBacklinks && column === handle.binding.columns[position]
                case .backlinks(let column): property.isBacklinks && column === handle.binding.columns[position]
                }
            }
            guard let change else { return nil }
            let oldValue: Any? = change.oldValue.map {
                realm.datum(for: $0, dynamic: false, epoch: realm.session.rollbackCount).untyped
                    ?? UntypedNil()
            }
            let newValue: Any? = property.type.isCollection ? nil : .some(untypedValue(at: position) ?? UntypedNil())
            return PropertyChange(name: property.name, oldValue: oldValue, newValue: newValue)
        }
    }
}

extension _ObjectAdditions {
    /// Each change to the object from now on, ending with its deletion. `keyPaths` is as for `observe`.
    public func changes(keyPaths: [String]? = nil) -> ChangeSequence<ObjectChange<Self>> {
        ChangeSequence(changeSource(keyPaths: keyPaths))
    }

    /// Each change to the properties at `keyPaths` from now on, ending with the object's deletion.
    public func changes(keyPaths: [PartialKeyPath<Self>]) -> ChangeSequence<ObjectChange<Self>> {
        changes(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)))
    }
}
