import Foundation

/// A lock among the threads of all processes, to hold around one of LMDB's two mutexes.
///
/// Those name their owner by its thread id, which repeats between PID namespaces. If a thread is killed while it waits
/// for one, and has the owner's id, the kernel declares the owner dead and lets a second one in. Behind this lock, no
/// one ever waits for them.
final class SharedLock: Sendable {
    private let threads: NSLock = NSLock()
    private let processes: ByteLocks?
    private let byte: off_t

    /// - Parameter processes: Nil where no other process can take part.
    init(byte: off_t, of processes: ByteLocks?) {
        self.byte = byte
        self.processes = processes
    }

    func lock() throws(DatabaseError) {
        threads.lock()
        do {
            try processes?.lock(byte)
        } catch {
            threads.unlock()
            throw error
        }
    }

    func tryLock() -> Bool {
        guard threads.try() else { return false }
        if processes?.tryLock(byte) != false { return true }
        threads.unlock()
        return false
    }

    /// Call on the thread that locked it.
    func unlock() {
        processes?.unlock(byte)
        threads.unlock()
    }

    func withLock<Result>(_ body: () throws(DatabaseError) -> Result) throws(DatabaseError) -> Result {
        try lock()
        defer { unlock() }
        return try body()
    }
}
