import Glibc

/// A generous guess at how far a write has grown its file, to tell when the next change might not fit.
struct GrowthEstimate {
    /// LMDB keeps changed pages in memory, and so cannot meet a full disk, until there are far more than this.
    private static let diskThreshold: Int = 256 << 20
    /// The most that LMDB is expected to write to the disk at once before the commit.
    private static let diskMargin: Int = 1 << 30
    private static let diskInterval: Int = 16 << 20
    /// A change may copy or split a page at each level of its tree.
    private static let pagesPerChange: Int = 12

    private let environment: Environment
    private let start: Environment.Extent
    private var changes: Int = 0
    private var added: Int = 0
    private var nextDiskCheck: Int = GrowthEstimate.diskThreshold

    init(of environment: Environment) {
        self.environment = environment
        start = environment.extent
    }

    /// Counts a change of `size` bytes, and returns whether there is surely room for it.
    mutating func admits(changeOf size: Int) -> Bool {
        changes += 1
        added += size + min(3 * size + 64, 2 * start.pageSize)
        // A write copies each page of the file at most once.
        let path = Self.pagesPerChange * start.pageSize
        let growth = added + min(changes * path, start.size) + path
        guard start.size + growth <= start.mapSize else { return false }
        guard growth >= nextDiskCheck else { return true }
        nextDiskCheck = growth + Self.diskInterval
        return roomOnDisk >= min(growth, Self.diskMargin + size) && start.size + growth <= Self.fileSizeLimit
    }

    private var roomOnDisk: Int {
        var status = statvfs()
        // A file system without a size, such as that of files in memory, reports no blocks.
        guard fstatvfs(environment.descriptor, &status) == 0, status.f_blocks > 0 else { return .max }
        return Int(clamping: status.f_bavail) * Int(status.f_frsize)
    }

    private static var fileSizeLimit: Int {
        var limit = rlimit()
        return getrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit) == 0 ? Int(clamping: limit.rlim_cur) : .max
    }
}
