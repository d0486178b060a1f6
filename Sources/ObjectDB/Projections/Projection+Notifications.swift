import Foundation
import ObjectDBCore

/// What every ``Projection`` is. It is a protocol so that observers get the subclass.
public protocol ProjectionObservable: AnyObject, RealmCollectionValue {
    /// The class of the projected object.
    associatedtype Root: ObjectBase

    /// The object that the properties are read from and written to.
    var rootObject: Root { get }

    /// Creates the view of an object.
    init(projecting object: Root)
}

extension ProjectionObservable {
    /// Calls `block` after commits that change what is projected, or delete the object. There is no first call.
    ///
    /// A change to one of the object's properties is reported under the name of each projected one that starts there.
    /// - Parameter keyPaths: The only projected properties that count, by their paths in the object or their own names.
    /// - Parameter queue: A serial queue to be called on, with values that belong to a Realm there.
    /// - Parameter block: Runs for as long as the token is kept.
    public func observe(
        keyPaths: [String]? = nil, on queue: DispatchQueue? = nil, _ block: @escaping (ObjectChange<Self>) -> Void
    ) -> NotificationToken {
        changeSource(of: properties(at: keyPaths)).observe(on: queue, block)
    }

    /// Calls `block` after commits that change the projected properties at `keyPaths`, or delete the object.
    public func observe(
        keyPaths: [PartialKeyPath<Self>], on queue: DispatchQueue? = nil,
        _ block: @escaping (ObjectChange<Self>) -> Void
    ) -> NotificationToken {
        observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: queue, block)
    }

    /// Calls `block` on `actor`, with projections that belong to a Realm there. The token does not keep it alive.
    @_documentation(visibility: public)
    public func observe<A: Actor>(
        keyPaths: [String]? = nil, on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, ObjectChange<Self>) -> Void
    ) async -> NotificationToken {
        await changeSource(of: properties(at: keyPaths)).observe(on: actor, isolation: _isolation, block)
    }

    /// Calls `block` on `actor` after commits that change the projected properties at `keyPaths`, or delete the object.
    @_documentation(visibility: public)
    public func observe<A: Actor>(
        keyPaths: [PartialKeyPath<Self>], on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, ObjectChange<Self>) -> Void
    ) async -> NotificationToken {
        await observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: actor, _isolation: _isolation, block)
    }

    /// Each change to what is projected from now on, ending with the object's deletion. `keyPaths` is as for `observe`.
    public func changes(keyPaths: [String]? = nil) -> ChangeSequence<ObjectChange<Self>> {
        ChangeSequence(changeSource(of: properties(at: keyPaths)))
    }

    /// Each change to the projected properties at `keyPaths` from now on, ending with the object's deletion.
    public func changes(keyPaths: [PartialKeyPath<Self>]) -> ChangeSequence<ObjectChange<Self>> {
        changes(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)))
    }

    /// As in Realm, no paths means all of them.
    private func properties(at keyPaths: [String]?) -> [ProjectedProperty] {
        let all = projectedProperties
        guard let keyPaths, !keyPaths.isEmpty else { return all }
        let chosen = keyPaths.flatMap { path in
            let byPath = all.filter { $0.names.starts(with: path.split(separator: ".").map(String.init)) }
            let found = byPath.isEmpty ? all.filter { $0.name == path } : byPath
            if found.isEmpty { trap("Cannot observe the key path '\(path)': '\(Self.self)' does not project it.") }
            return found.map(\.name)
        }
        return all.filter { chosen.contains($0.name) }
    }

    private func changeSource(of properties: [ProjectedProperty]) -> _ChangeSource<ObjectChange<Self>> {
        let source: _ChangeSource<ObjectChange<Root>> = rootObject.changeSource(keyPaths: properties.map(\.path))
        let root = rootObject.requireManaged(to: "observed").1
        return _ChangeSource(
            realm: source.realm,
            begin: { (realm: RealmInstance) throws(DatabaseError) in
                let changes = try source.begin(realm)
                let values = ProjectedValues(of: properties) { [unowned realm] in root.find(in: realm) }
                return Observation(
                    observer: changes.observer,
                    next: {
                        switch changes.next() {
                        case .change(let object, let changes):
                            .change(Self(projecting: object), values.describe(changes))
                        case .deleted: .deleted
                        case .error(let error): .error(error)
                        case nil: nil
                        }
                    },
                    willHideCommit: { values.update },
                    isLast: \.isDeletion)
            },
            failure: ObjectChange.error)
    }
}

/// The projected values as an observer last saw them. The object's own old values do not reach across its links.
private final class ProjectedValues {
    private let properties: [ProjectedProperty]
    private let findRoot: () -> ObjectBase?
    private var values: [Any?] = []

    init(of properties: [ProjectedProperty], findRoot: @escaping () -> ObjectBase?) {
        self.properties = properties
        self.findRoot = findRoot
        update()
    }

    func update() {
        let root = findRoot()
        values = properties.map { root.flatMap($0.reportedValue) }
    }

    /// What changes to the object's properties are for the projection.
    func describe(_ changes: [PropertyChange]) -> [PropertyChange] {
        let old = values
        update()
        return properties.enumerated().compactMap { position, property in
            changes.first { $0.name == property.names[0] }.map { change in
                PropertyChange(
                    name: property.name, oldValue: change.oldValue == nil ? nil : old[position],
                    newValue: values[position])
            }
        }
    }
}
