import Foundation

// These change the whole process, so call them only in an exit test.

/// Makes files unable to grow past `size`, or with nil lifts that again.
public func limitFileSize(to size: Int?) {
    setLimit(RLIMIT_FSIZE, to: size)
}

/// Leaves the process this much more address space than it has now.
public func limitAddressSpace(toAnother size: Int) throws {
    setLimit(RLIMIT_AS, to: try mappedSizes().all + size)
}

/// Runs `body`, and stops the process if that takes more processor time or more memory than this.
///
/// A busy machine does not count against the time, and the map of a database does not count against the memory.
public func withinBounds<Result>(seconds: Int = 20, memory: Int = 256 << 20, _ body: () throws -> Result) throws
    -> Result
{
    // A sanitizer holds on to what has been freed.
    let isSanitized = dlsym(nil, "__sanitizer_get_current_allocated_bytes") != nil
    if !isSanitized { setLimit(RLIMIT_DATA, to: try mappedSizes().data + memory) }
    setLimit(RLIMIT_CPU, to: clock() / 1_000_000 + 1 + seconds)
    defer {
        setLimit(RLIMIT_DATA, to: nil)
        setLimit(RLIMIT_CPU, to: nil)
    }
    return try body()
}

/// Makes permissions count in a process of root's, which ignores them.
public func dropPrivileges() {
    let nobody: UInt32 = 65534
    if getuid() == 0 { precondition(setgid(nobody) == 0 && setuid(nobody) == 0) }
}

/// The bytes of all the process's mappings, and of those that are its own to write to.
private func mappedSizes() throws -> (all: Int, data: Int) {
    let statistics = try FileHandle(forReadingFrom: URL(filePath: "/proc/self/statm")).readDataToEndOfFile()
    let pages = String(decoding: statistics, as: UTF8.self).split(whereSeparator: \.isWhitespace).compactMap { Int($0) }
    return (pages[0] * Int(getpagesize()), pages[5] * Int(getpagesize()))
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
