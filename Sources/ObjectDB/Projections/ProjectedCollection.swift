import Foundation
import ObjectDBCore

/// One property of each object in a list or a set, as `dogs.projectTo.name` gives it. It is live, and copies nothing.
public struct ProjectedCollection<Element: RealmCollectionValue>: RandomAccessCollection, CustomStringConvertible {
    private let base: any ProjectedObjects<Element>

    init(_ base: some ProjectedObjects<Element>) {
        self.base = base
    }

    public var startIndex: Int { 0 }

    public var endIndex: Int { base.objects.count }

    /// The property of the object at an index, which must be in range. Assigning changes that object.
    public subscript(position: Int) -> Element {
        get { base.value(at: position) }
        nonmutating set { base.set(newValue, at: position) }
    }

    /// The first index of a value. It reads each one up to there.
    public func index(of value: Element) -> Int? { firstIndex(of: value) }

    /// The index of the first object that meets a predicate, which uses the names of the objects' class.
    public func index(matching predicate: NSPredicate) -> Int? { base.objects.index(matching: predicate) }

    /// The index of the first object that meets a predicate string, which uses the names of the objects' class.
    public func index(matching predicateFormat: String, _ args: Any?...) -> Int? {
        index(matching: FormatPredicate(predicateFormat, arguments: [_Datum](arguments: args)))
    }

    /// The values, or why they cannot be read. It never traps.
    public var description: String {
        if let managed = base.objects.managedSource, !managed.realm.admitsCaller || managed.isInvalidated {
            return "\(Self.self) \(_Datum(managed: managed).description(depth: 0))"
        }
        return
            "\(Self.self) \(_Datum.describe(prefix(_Datum.elementLimit).map(\._datum), keys: nil, count: count, depth: 0))"
    }
}

extension ProjectedCollection: ThreadConfined {
    /// The Realm that the list or set belongs to, or nil while it is unmanaged.
    public var realm: Realm? { base.objects.realm }

    /// Whether the object that the list or set belongs to is gone.
    public var isInvalidated: Bool { base.objects.isInvalidated }

    public var _locator: _Locator<Any>? { base.locator }
}

extension ProjectedCollection {
    /// Calls `block` with the first contents, and then after commits that change the list or set, or its objects.
    /// - Parameter keyPaths: The only properties of the objects whose changes count as modifications.
    /// - Parameter queue: A serial queue to be called on, with values that belong to a Realm there.
    /// - Parameter block: Runs for as long as the token is kept.
    public func observe(
        keyPaths: [String]? = nil, on queue: DispatchQueue? = nil,
        _ block: @escaping (RealmCollectionChange<Self>) -> Void
    ) -> NotificationToken {
        base.changeSource(keyPaths: keyPaths).observe(on: queue, block)
    }

    /// Calls `block` on `actor`, with collections that belong to a Realm there. The token does not keep it alive.
    @_documentation(visibility: public)
    public func observe<A: Actor>(
        keyPaths: [String]? = nil, on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, RealmCollectionChange<Self>) -> Void
    ) async -> NotificationToken {
        await base.changeSource(keyPaths: keyPaths).observe(on: actor, isolation: _isolation, block)
    }

    /// The first contents, and then each change. `keyPaths` is as for `observe`.
    public func changes(keyPaths: [String]? = nil) -> ChangeSequence<RealmCollectionChange<Self>> {
        ChangeSequence(base.changeSource(keyPaths: keyPaths))
    }
}
