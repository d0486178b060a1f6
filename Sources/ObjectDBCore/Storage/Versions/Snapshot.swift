/// One version of the file as one session reads it: its keys and values, and all that has been decoded from them.
///
/// What is cached ends with the snapshot, unless it is passed to the initializer of another.
final class Snapshot {
    let version: UInt64
    /// Nil while the session has let go of the version. Another thread may change it: see ``VersionHold``.
    var footing: Footing?
    /// What is read in place of the footing, if anything is.
    let view: (any KeyValues)?
    let caches: Lifetime

    /// - Parameter caches: What has been decoded from exactly the data that `reader` reads.
    init(_ reader: Transaction, view: (any KeyValues)? = nil, caches: Lifetime = Lifetime()) {
        version = reader.version
        footing = Footing(reader)
        self.view = view
        self.caches = caches
    }

    /// The same version as another, with nothing cached.
    init(sharing other: Snapshot) {
        version = other.version
        footing = other.footing
        view = nil
        caches = Lifetime()
    }

    /// A snapshot that keeps no pages from being reused, and cannot be read.
    init(releasing version: UInt64, caches: Lifetime = Lifetime()) {
        self.version = version
        view = nil
        self.caches = caches
    }

    var source: any KeyValues { view ?? requireFooting().source }

    func requireFooting() -> Footing {
        guard let footing else { trap("The database was read after its version was released.") }
        return footing
    }
}
