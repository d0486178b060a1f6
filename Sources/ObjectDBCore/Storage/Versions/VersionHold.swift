import Foundation
import Synchronization

/// Lets another thread move a session's snapshot onto newer pages, at a moment when the session is not reading.
///
/// The session marks each read, and looks for a new footing as it begins one. The other thread first announces the
/// footing, and then looks for a mark. A barrier between the two steps on each side means that at least one sees the
/// other. The other thread pays for both, so a read costs only two plain stores.
///
/// `@unchecked Sendable`: `lock` guards the references, and the marks keep both threads from using a footing at once.
final class VersionHold: @unchecked Sendable {
    private let lock: NSLock = NSLock()
    /// Nil while the snapshot must stay where it is.
    private var snapshot: Snapshot?
    private var nextFooting: Footing?
    /// How many reads are open. Only the session changes it.
    private let depth: Atomic<Int> = Atomic(0)
    /// Whether the session has yet to learn that its footing has changed, or is to.
    private let isStale: Atomic<Bool> = Atomic(false)

    // MARK: The session's side

    var readDepth: Int { depth.load(ordering: .relaxed) }

    var isReading: Bool { readDepth > 0 }

    /// - Returns: Whether the bytes of earlier reads have moved.
    @inline(__always)
    func beginRead() -> Bool {
        let before = depth.load(ordering: .relaxed)
        depth.store(before &+ 1, ordering: .relaxed)
        AsymmetricBarrier.light()
        return isStale.load(ordering: .relaxed) && before == 0 && catchUp()
    }

    @inline(__always)
    func endRead() {
        depth.store(depth.load(ordering: .relaxed) &- 1, ordering: .releasing)
    }

    /// - Returns: Whether the bytes of earlier reads have moved.
    func follow(_ snapshot: Snapshot?) -> Bool {
        lock.lock()
        let dropped = (exchange(&self.snapshot, with: snapshot), nextFooting.take())
        let wasStale = isStale.exchange(false, ordering: .relaxed)
        lock.unlock()
        return withExtendedLifetime(dropped) { wasStale }
    }

    @inline(never)
    private func catchUp() -> Bool {
        lock.withLock {
            if let next = nextFooting.take() { snapshot?.footing = next }
            return isStale.exchange(false, ordering: .relaxed)
        }
    }

    // MARK: The other thread's side

    /// The version that the session reads, and the newest footing that there is for it.
    var position: (version: UInt64, footing: Footing)? {
        lock.withLock {
            snapshot.flatMap { snapshot in (nextFooting ?? snapshot.footing).map { (snapshot.version, $0) } }
        }
    }

    /// Announces a footing, which is for `version`. The session takes it at its next read.
    func offer(_ footing: Footing, for version: UInt64) {
        lock.withLock {
            guard snapshot?.version == version, snapshot?.footing != nil else { return }
            nextFooting = footing
            isStale.store(true, ordering: .relaxed)
        }
    }

    /// Moves each of the sessions that is not reading onto the footing that it has been offered.
    static func moveIdle(_ holds: [VersionHold]) {
        guard AsymmetricBarrier.heavy() else { return }
        for hold in holds {
            hold.lock.withLock {
                guard hold.depth.load(ordering: .acquiring) == 0, let next = hold.nextFooting.take() else { return }
                hold.snapshot?.footing = next
            }
        }
    }
}
