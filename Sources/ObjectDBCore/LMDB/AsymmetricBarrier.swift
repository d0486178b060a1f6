internal import CLMDB

/// A memory barrier between two sides, of which the rare one pays for both.
enum AsymmetricBarrier {
    /// The frequent side's half, which only keeps the compiler from reordering.
    @inline(__always)
    static func light() { objectdb_light_barrier() }

    /// Makes every thread of the process pass a real barrier, and returns whether the system could.
    static func heavy() -> Bool { objectdb_heavy_barrier() }
}
