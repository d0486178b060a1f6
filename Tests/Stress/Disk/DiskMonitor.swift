import DiskCalls
import Foundation

/// Records what this process does to the files of one directory, and makes calls on them fail.
///
/// `@unchecked Sendable`: `lock` guards all that changes.
final class DiskMonitor: @unchecked Sendable {
    private static let lock: NSLock = NSLock()
    nonisolated(unsafe) private static var current: DiskMonitor?
    private static let isInstalled: Void = watch_disk_calls(
        { call in DiskMonitor.lock.withLock { DiskMonitor.current?.willRun(call) ?? 0 } },
        { call, result in DiskMonitor.lock.withLock { DiskMonitor.current?.didSucceed(call, result: result) ?? 0 } })

    private let directory: String
    private var fault: Fault?
    private var hasFailedCall: Bool = false
    /// The threads whose write under way is to report a failure.
    private var lateFailures: Set<pthread_t> = []
    private var names: [String: Inode] = [:]
    /// A descriptor for each file that was seen, which keeps its inode's number from being used again.
    private var pins: [Inode: Int32] = [:]
    private var recording: Recording = Recording(start: SimulatedDisk(DiskImage(), inodes: [:]))

    private init(directory: String, fault: Fault?) throws {
        self.directory = directory
        self.fault = fault
        names = listDirectory()
        recording.start = SimulatedDisk(try DiskImage(of: directory), inodes: names)
    }

    deinit {
        for pin in pins.values { close(pin) }
    }

    /// Watches `directory` while `body` runs. Its path must have no symbolic link.
    static func record(_ directory: String, fault: Fault?, _ body: (DiskMonitor) throws -> Void) throws -> Recording {
        _ = isInstalled
        let monitor = try DiskMonitor(directory: directory, fault: fault)
        lock.withLock { current = monitor }
        let outcome = Result { try body(monitor) }
        lock.withLock { current = nil }
        try outcome.get()
        try require(
            monitor.recording.end.image == DiskImage(of: directory),
            "The files were changed through a call that DiskCalls.c does not watch.")
        return monitor.recording
    }

    var hasThrown: Bool { Self.lock.withLock { recording.hasThrown } }

    func add(_ acknowledgement: Acknowledgement) {
        Self.lock.withLock { recording.events.append(.acknowledgement(acknowledgement)) }
    }

    /// Notes that the workload has met an error, and returns whether a call was made to fail before it.
    func noteError() -> Bool {
        Self.lock.withLock {
            recording.hasThrown = true
            return hasFailedCall
        }
    }

    func endFault() {
        Self.lock.withLock { fault = nil }
    }

    private func willRun(_ call: DiskCall) -> Int32 {
        guard let path = path(of: call) else { return 0 }
        let outcome = fault?.outcome(of: call.kind, at: recording.calls.count) ?? .success
        recording.calls.append(Recording.Call(name: String(cString: call.name), writes: call.kind == .write))
        switch outcome {
        case .success:
            return 0
        case .lateFailure:
            hasFailedCall = true
            lateFailures.insert(pthread_self())
            return 0
        case .refusal(let error):
            hasFailedCall = true
            if call.kind == .sync {
                recording.hasFailedSync = true
                if path != directory { recording.events.append(.sync(inode(of: call), pages: nil, succeeded: false)) }
            }
            return error
        }
    }

    private func didSucceed(_ call: DiskCall, result: Int) -> Int32 {
        guard call.kind != .other, let path = path(of: call) else { return 0 }
        switch call.kind {
        case .naming:
            let before = exchange(&names, with: listDirectory())
            let changed = Set(before.keys).union(names.keys).filter { before[$0] != names[$0] }
            guard !changed.isEmpty else { break }
            recording.events.append(.naming(Dictionary(uniqueKeysWithValues: changed.map { ($0, names[$0]) })))
        case .write:
            let fails = lateFailures.remove(pthread_self()) != nil
            let pages = readPages(of: call.descriptor, covering: call.offset..<call.offset + result)
            recording.events.append(.write(inode(of: call), pages: pages))
            if fcntl(call.descriptor, F_GETFL) & O_DSYNC != 0 {
                recording.events.append(.sync(inode(of: call), pages: Set(pages.keys), succeeded: !fails))
            }
            if fails { return EIO }
        case .sync:
            recording.events.append(
                path == directory ? .directorySync : .sync(inode(of: call), pages: nil, succeeded: true))
        case .allocation, .other:
            break
        }
        return 0
    }

    /// Nil if the call is not about the directory or a file in it.
    private func path(of call: DiskCall) -> String? {
        let path =
            call.path.map { String(cString: $0) }
            ?? (try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/fd/\(call.descriptor)"))
        return path == directory || path?.hasPrefix(directory + "/") == true ? path : nil
    }

    private func inode(of call: DiskCall) -> Inode {
        var status = stat()
        fstat(call.descriptor, &status)
        return Inode(status.st_ino)
    }

    private func listDirectory() -> [String: Inode] {
        // Swift's Glibc module hides O_PATH. Closing any other kind of descriptor would drop LMDB's locks.
        let pathOnly: Int32 = 0o10_000_000
        var listing: [String: Inode] = [:]
        for name in (try? FileManager.default.contentsOfDirectory(atPath: directory)) ?? [] {
            var status = stat()
            guard stat("\(directory)/\(name)", &status) == 0 else { continue }
            let inode = Inode(status.st_ino)
            listing[name] = inode
            if pins[inode] == nil { pins[inode] = open("\(directory)/\(name)", pathOnly | O_CLOEXEC) }
        }
        return listing
    }

    private func readPages(of descriptor: Int32, covering range: Range<Int>) -> [Int: [UInt8]] {
        // LMDB's descriptor for meta pages cannot read.
        let reader = open("/proc/self/fd/\(descriptor)", O_RDONLY | O_CLOEXEC)
        defer { close(reader) }
        let size = SimulatedDisk.pageSize
        var pages: [Int: [UInt8]] = [:]
        for number in range.lowerBound / size..<(range.upperBound + size - 1) / size {
            pages[number] = [UInt8](unsafeUninitializedCapacity: size) { buffer, count in
                count = max(0, pread(reader, buffer.baseAddress, size, number * size))
            }
        }
        return pages
    }
}
