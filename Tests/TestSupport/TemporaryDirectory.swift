import Foundation

/// A directory of a test's own, removed when the test lets go of it.
public final class TemporaryDirectory: Sendable {
    /// Holds all the directories of this process, and is removed when the process ends.
    ///
    /// An exit test ends in a trap or a kill, where no `deinit` runs. So a shell does the removing, as soon as the pipe
    /// that it waits on is closed.
    private static let root = Result {
        let root = FileManager.default.temporaryDirectory.appending(path: "objectdb-test-\(UUID().uuidString)")
        var ends: [Int32] = [0, 0]
        guard pipe(&ends) == 0, fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0 else { throw POSIXError(.EMFILE) }
        let shell = Process()
        shell.executableURL = URL(filePath: "/bin/sh")
        shell.arguments = ["-c", #"trap '' INT; read -r _; rm -rf "$0""#, root.path]
        shell.standardInput = FileHandle(fileDescriptor: ends[0], closeOnDealloc: true)
        shell.standardOutput = FileHandle.nullDevice
        shell.standardError = FileHandle.nullDevice
        try shell.run()
        return root
    }

    public let url: URL

    public init() throws {
        url = try Self.root.get().appending(path: UUID().uuidString)
        try FileManager.default.createDirectory(at: url, withIntermediateDirectories: true)
    }

    deinit {
        try? FileManager.default.removeItem(at: url)
    }

    public func file(_ name: String = "test.realm") -> URL {
        url.appending(path: name)
    }

    /// The names of everything in the directory, sorted.
    public func contents() throws -> [String] {
        try FileManager.default.contentsOfDirectory(atPath: url.path).sorted()
    }
}
