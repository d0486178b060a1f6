import Foundation

/// A collection of any kind that can be observed. It is public only for the compiler's sake.
public protocol _ObservableCollection {
    associatedtype _Change
    /// What typed key paths start from.
    associatedtype _Observed: _Persistable

    func _changeSource(keyPaths: [String]?) -> _ChangeSource<_Change>
}

extension _ObservableCollection {
    /// Calls `block` with the first contents, and then after commits that change them.
    ///
    /// No call comes from inside this method, and several commits may share a call.
    /// - Parameters:
    ///   - keyPaths: The only properties whose changes modify an element, at any depth. Without them, any change within
    ///     three links of it does.
    ///   - queue: A serial queue to be called on, with values that belong to a Realm there.
    ///   - block: Runs for as long as the token is kept.
    /// - Complexity: For most queries a commit costs about as much as the rows that it touched. A large commit, a
    ///   ranked search and a few other cases run the query again.
    public func observe(keyPaths: [String]? = nil, on queue: DispatchQueue? = nil, _ block: @escaping (_Change) -> Void)
        -> NotificationToken
    {
        _changeSource(keyPaths: keyPaths).observe(on: queue, block)
    }

    /// Calls `block` with the first contents and then with each change, minding only the properties at `keyPaths`.
    public func observe(
        keyPaths: [PartialKeyPath<_Observed>], on queue: DispatchQueue? = nil, _ block: @escaping (_Change) -> Void
    ) -> NotificationToken {
        observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: queue, block)
    }

    /// Calls `block` on `actor`, with values that belong to a Realm there. The token does not keep the actor alive.
    ///
    /// In a task that is cancelled, nothing is observed and the token comes back invalidated.
    @_documentation(visibility: public)
    public func observe<A: Actor>(
        keyPaths: [String]? = nil, on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, _Change) -> Void
    ) async -> NotificationToken {
        await _changeSource(keyPaths: keyPaths).observe(on: actor, isolation: _isolation, block)
    }

    /// Calls `block` on `actor` with the first contents and each change, minding only the properties at `keyPaths`.
    @_documentation(visibility: public)
    public func observe<A: Actor>(
        keyPaths: [PartialKeyPath<_Observed>], on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, _Change) -> Void
    ) async -> NotificationToken {
        await observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: actor, _isolation: _isolation, block)
    }
}

// The objects in a map are optional, but key paths start from their class.
extension _ObservableCollection where _Observed: OptionalProtocol, _Observed.Wrapped: ObjectBase {
    /// Calls `block` with the first contents and then with each change, minding only the properties at `keyPaths`.
    @_disfavoredOverload
    public func observe(
        keyPaths: [PartialKeyPath<_Observed.Wrapped>], on queue: DispatchQueue? = nil,
        _ block: @escaping (_Change) -> Void
    ) -> NotificationToken {
        observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: queue, block)
    }

    /// Calls `block` on `actor` with the first contents and each change, minding only the properties at `keyPaths`.
    @_disfavoredOverload
    @_documentation(visibility: public)
    public func observe<A: Actor>(
        keyPaths: [PartialKeyPath<_Observed.Wrapped>], on actor: A, _isolation: isolated (any Actor)? = #isolation,
        _ block: @escaping @Sendable (isolated A, _Change) -> Void
    ) async -> NotificationToken {
        await observe(keyPaths: keyPaths.map(KeyPathNames.observedName(of:)), on: actor, _isolation: _isolation, block)
    }
}
