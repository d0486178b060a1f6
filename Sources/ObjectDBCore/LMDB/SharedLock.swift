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
    private let turnstile: off_t?
    /// How many times the holder has locked it.
    private var depth: Int = 0

    /// - Parameter turnstile: A byte that is held while waiting, so that whoever releases the lock cannot take it again
    ///   before the waiter has woken.
    /// - Parameter processes: Nil where no other process can take part.
    init(byte: off_t, turnstile: off_t? = nil, of processes: ByteLocks?) {
        self.byte = byte
        self.turnstile = turnstile
        self.processes = processes
    }

    func lock() throws(DatabaseError) {
        threads.lock()
        do {
            if depth == 0, let processes {
                if let turnstile { try processes.lock(turnstile) }
                defer { turnstile.map(processes.unlock) }
                try processes.lock(byte)
            }
            depth += 1
        } catch {
            threads.unlock()
            throw error
        }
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
