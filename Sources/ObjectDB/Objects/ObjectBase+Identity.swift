import ObjectDBCore
import Synchronization

/// What ObjectDB adds to every model. It is a protocol so that a model's own members of these names take precedence.
public protocol _ObjectAdditions: ObjectBase {}

extension ObjectBase: _ObjectAdditions {}

extension _ObjectAdditions {
    /// The object's identifier across threads and launches, or nil while it is unmanaged. It never traps.
    public var objectID: ObjectID? { handle.map { ObjectID($0.rowID, in: $0.realm.file.database) } }

    /// Whether the class is an ``EmbeddedObject``.
    public static func isEmbedded() -> Bool { self is EmbeddedObject.Type }
}

/// Makes a model `Identifiable` by an `id` that all accessors of an object share, before and after it is added.
public protocol ObjectKeyIdentifiable: Identifiable {
    /// A number that all accessors of one object share, within one launch.
    var id: UInt64 { get }
}

extension ObjectKeyIdentifiable where Self: ObjectBase {
    /// A number that all accessors of one object share, within one launch. For one that lasts, use `objectID`.
    public var id: UInt64 { UInt64(truncatingIfNeeded: identityHash) }
}

extension ObjectBase {
    /// Tokens count down, so that none equals a row key.
    private static let lastHashToken: Atomic<Int> = Atomic(0)

    /// Whether both are one instance, or valid accessors of one object in the same Realm.
    public func isSameObject(as object: ObjectBase?) -> Bool {
        guard let object, object !== self else { return object != nil }
        return handle?.realm === object.handle?.realm && hasSameIdentity(as: object) && !isInvalidated
    }

    final func hasSameIdentity(as other: ObjectBase) -> Bool {
        guard let mine = handle, let theirs = other.handle else { return self === other }
        // An accessor made after its row was deleted has no key, and so no hash in common with the others.
        guard mine.realm.file === theirs.realm.file, mine.rowID == theirs.rowID, mine.key == theirs.key else {
            return false
        }
        guard mine.realm.confinement.frozenVersion == theirs.realm.confinement.frozenVersion else { return false }
        // Another process may have reused the row of a write that was rolled back.
        return mine.wasRolledBack == theirs.wasRolledBack
    }

    final var identityHash: Int {
        if let position = classInfo.primaryKey {
            let key = handle?.key ?? datum(at: position).scalar ?? .null
            return key.word.map(Int.init) ?? key.hashValue
        }
        if let handle { return holdHashToken(of: handle) ?? Int(handle.row) }
        if hashToken.load(ordering: .relaxed) == 0 {
            let token = Self.lastHashToken.subtract(1, ordering: .relaxed).newValue
            _ = hashToken.compareExchange(expected: 0, desired: token, ordering: .relaxed)
        }
        return hashToken.load(ordering: .relaxed)
    }

    /// Call when the object has become the accessor of a new row, so that later accessors of it hash as it did.
    final func recordHash() {
        let token = hashToken.load(ordering: .relaxed)
        guard token != 0, let handle else { return }
        let (row, version) = (handle.rowID, handle.realm.session.version)
        handle.realm.file.hashTokens.withLock { tokens in
            tokens.add(token, for: row, after: version)
            holdsHashToken = true
        }
    }

    final func releaseHashToken() {
        guard let handle else { return }
        let row = handle.rowID
        handle.realm.file.hashTokens.withLock { $0.changeHolderCount(of: row, by: -1) }
    }

    /// The row's token, if it has one, which then lasts as long as this instance.
    private func holdHashToken(of handle: ObjectHandle) -> Int? {
        let row = handle.rowID
        return handle.realm.file.hashTokens.withLock { tokens in
            guard let token = tokens[row] else { return nil }
            if !exchange(&holdsHashToken, with: true) { tokens.changeHolderCount(of: row, by: 1) }
            return token
        }
    }
}
