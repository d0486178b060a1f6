import Glibc
import ObjectDBCore
import Synchronization

/// Which version of a file each task and thread of the process has last saved.
///
/// Their addresses are used again, which does no harm: whoever inherits a save began after it.
final class RecentSaves: Sendable {
    private enum Caller: Hashable {
        case thread(pthread_t)
        case task(Int)

        static var current: [Caller] {
            [.thread(pthread_self())] + withUnsafeCurrentTask { $0.map { [.task($0.hashValue)] } ?? [] }
        }
    }

    private struct Reference {
        weak var saves: RecentSaves?
    }

    private static let callerLimit: Int = 16_384
    private static let byDatabase: Guarded<[ObjectIdentifier: Reference]> = Guarded([:])

    /// Held so that its address cannot be another's.
    private let database: Database
    private let newest: Atomic<UInt64> = Atomic(0)
    private let versions: Guarded<[Caller: UInt64]> = Guarded([:])

    private init(_ database: Database) {
        self.database = database
    }

    /// The one that all containers on a file share.
    static func of(_ database: Database) -> RecentSaves {
        byDatabase.withLock { known in
            if let saves = known[ObjectIdentifier(database)]?.saves { return saves }
            let saves = RecentSaves(database)
            known = known.filter { $0.value.saves != nil }
            known[ObjectIdentifier(database)] = Reference(saves: saves)
            return saves
        }
    }

    /// The last version that anyone in the process has saved.
    var latest: UInt64 { newest.load(ordering: .relaxed) }

    /// The last version that the calling task or thread has saved, or zero.
    var latestOfCaller: UInt64 {
        let callers = Caller.current
        return versions.withLock { versions in callers.reduce(0) { max($0, versions[$1] ?? 0) } }
    }

    func note(_ version: UInt64) {
        let callers = Caller.current
        versions.withLock { versions in
            if versions.count >= Self.callerLimit {
                let median = versions.values.sorted()[versions.count / 2]
                versions = versions.filter { $0.value > median }
            }
            for caller in callers { versions[caller] = version }
        }
        newest.max(version, ordering: .relaxed)
    }
}
