import Foundation

// These change the whole process, so call them only in an exit test.

/// Makes files unable to grow past `size`, or with nil lifts that again.
public func limitFileSize(to size: Int?) {
    setLimit(RLIMIT_FSIZE, to: size)
}

/// Leaves the process this much more address space than it has now.
public func limitAddressSpace(toAnother size: Int) throws {
    let statistics = try FileHandle(forReadingFrom: URL(filePath: "/proc/self/statm")).readDataToEndOfFile()
    let pages = Int(String(decoding: statistics.prefix { $0 != 32 }, as: UTF8.self)) ?? 0
    setLimit(RLIMIT_AS, to: pages * Int(getpagesize()) + size)
}

/// Makes permissions count in a process of root's, which ignores them.
public func dropPrivileges() {
    let nobody: UInt32 = 65534
    if getuid() == 0 { precondition(setgid(nobody) == 0 && setuid(nobody) == 0) }
}

private func setLimit(_ resource: __rlimit_resource, to value: Int?) {
    var limit = rlimit()
    getrlimit(Int32(resource.rawValue), &limit)
    limit.rlim_cur = value.map(rlim_t.init) ?? limit.rlim_max
    precondition(setrlimit(Int32(resource.rawValue), &limit) == 0)
}

/// The size of a file, or -1 if there is none.
public func fileSize(_ path: String) -> Int {
    var status = stat()
    return stat(path, &status) == 0 ? status.st_size : -1
}

/// The permission bits of a file.
public func permissions(_ path: String) -> mode_t {
    var status = stat()
    stat(path, &status)
    return status.st_mode & 0o777
}
