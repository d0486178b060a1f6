/// Keys and values with changes laid over them.
final class LayeredValues: KeyValues {
    let overlay: Overlay
    private let below: any KeyValues

    init(_ overlay: Overlay, over below: any KeyValues) {
        self.overlay = overlay
        self.below = below
    }

    func get(_ key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Bytes? {
        guard let change = overlay.change(at: key, in: keyspace) else { return try below.get(key, in: keyspace) }
        return change.value
    }

    func entry(atOrAfter key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        try overlay.seek(key, in: keyspace, steppingBack: false) { key throws(DatabaseError) in
            try below.entry(atOrAfter: key, in: keyspace)
        }
    }

    func entry(before key: Bytes, in keyspace: Keyspace) throws(DatabaseError) -> Transaction.Entry? {
        try overlay.seek(key, in: keyspace, steppingBack: true) { key throws(DatabaseError) in
            try below.entry(before: key, in: keyspace)
        }
    }
}
