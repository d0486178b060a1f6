import Foundation

/// A lock among the threads of all processes, to hold around one of LMDB's two mutexes.
///
/// Those name their owner by its thread id, which repeats between PID namespaces. If a thread is killed while it waits
/// for one, and has the owner's id, the kernel declares the owner dead and lets a second one in. Behind this lock, no
/// one ever waits for them.
///
/// `@unchecked Sendable`: only the thread that holds `threads` touches `depth`.
final class SharedLock: @unchecked Sendable {
    private let threads: NSRecursiveLock = NSRecursiveLock()
    private let processes: ByteLocks?
    private let byte: off_t
    private let waiters: off_t?
    /// How many times the holder has locked it.
    private var depth: Int = 0

    /// - Parameter waiters: A byte that processes share while they wait, if they are to take turns.
    /// - Parameter processes: Nil where no other process can take part.
    init(byte: off_t, waiters: off_t? = nil, of processes: ByteLocks?) {
        self.byte = byte
        self.waiters = waiters
        self.processes = processes
    }

    func lock() throws(DatabaseError) {
        threads.lock()
        do {
            if depth == 0, let processes { try lock(among: processes) }
            depth += 1
        } catch {
            threads.unlock()
            throw error
        }
    }

    private func lock(among processes: ByteLocks) throws(DatabaseError) {
        guard let waiters else { return try processes.lock(byte) }
        // Whoever has just released the lock would have it again before a waiter has woken. The wait is short, since
        // that process may be paused.
        for _ in 0..<40 {
            guard try processes.isLocked(waiters), try !processes.isLocked(byte) else { break }
            usleep(50)
        }
        if processes.tryLock(byte) { return }
        try processes.share(waiters)
        defer { processes.unlock(waiters) }
        try processes.lock(byte)
    }

    /// Takes the lock only if no one has it, the calling thread included.
    func tryLock() -> Bool {
        guard threads.try() else { return false }
        guard depth == 0, processes?.tryLock(byte) != false else {
            threads.unlock()
            return false
        }
        depth = 1
        return true
    }

    /// Call on the thread that locked it.
    func unlock() {
        depth -= 1
        if depth == 0 { processes?.unlock(byte) }
        threads.unlock()
    }

    func withLock<Result>(_ body: () throws(DatabaseError) -> Result) throws(DatabaseError) -> Result {
        try lock()
        defer { unlock() }
        return try body()
    }
}
