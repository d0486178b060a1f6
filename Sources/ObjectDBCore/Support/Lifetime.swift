/// Decides how long values last that are stored in other objects.
///
/// A table or a column outlives any one version or write, yet has to reach their state without a search. So it has an
/// optional property for that state, which only a lifetime fills, and which is nil again once that has ended.
final class Lifetime {
    private var resets: [() -> Void] = []

    /// Sets a property of `owner`, and keeps `owner` alive, until the lifetime ends.
    @inline(__always)
    func hold<Owner: AnyObject, Value>(
        _ value: Value, in owner: Owner, at property: ReferenceWritableKeyPath<Owner, Value?>
    ) {
        owner[keyPath: property] = value
        resets.append { owner[keyPath: property] = nil }
    }

    /// Takes back every value. The lifetime can then be used again.
    func end() {
        for reset in resets { reset() }
        resets.removeAll(keepingCapacity: true)
    }
}
