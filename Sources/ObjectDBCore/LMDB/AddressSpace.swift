import Glibc
import Synchronization

/// Shares the process's address space among the maps of its files and its heap.
///
/// A map is never resized, since that is unsafe under readers, so its size is the most that its file can grow to.
enum AddressSpace {
    static let smallestMap: Int = 16 << 20
    private static let usualMap: Int = 64 << 30

    /// The maps that are open.
    static let mapCount: Atomic<Int> = Atomic(0)

    /// The size of the map for a file whose maximum the program has left open.
    static func mapSize(forFileOf size: Int) -> Int {
        // The first map takes an eighth of what is free, the second a ninth, and so on. Sizes then fall slowly: after
        // 20 maps a quarter is still free. The bound keeps the usual size for as long as 64 such maps would fit.
        let share = free / min(8 + mapCount.load(ordering: .relaxed), 64)
        return min(max(usualMap, 4 * size), size + max(share & ~(smallestMap / 16 - 1), smallestMap))
    }

    private static var free: Int { max(0, min(limit, addressable) - used) }

    private static var limit: Int {
        var limit = rlimit()
        return getrlimit(Int32(RLIMIT_AS.rawValue), &limit) == 0 ? Int(clamping: limit.rlim_cur) : .max
    }

    /// What the kernel gives a process: 128 TiB on x86-64, but 512 GiB on some Arm kernels. Stacks lie near the top.
    private static var addressable: Int {
        var local = 0
        let address = withUnsafePointer(to: &local) { Int(bitPattern: $0) }
        return max(1 << min(Int.bitWidth - address.leadingZeroBitCount, 48), 512 << 30)
    }

    /// Zero where /proc is not mounted.
    private static var used: Int {
        let descriptor = open("/proc/self/statm", O_RDONLY | O_CLOEXEC)
        guard descriptor >= 0 else { return 0 }
        defer { close(descriptor) }
        var text = [UInt8](repeating: 0, count: 24)
        _ = read(descriptor, &text, text.count)
        let pages = Int(String(decoding: text.prefix { $0 != UInt8(ascii: " ") }, as: UTF8.self)) ?? 0
        return pages * Int(getpagesize())
    }
}
