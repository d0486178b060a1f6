import Foundation
import TestSupport
import Testing

/// A pseudo-terminal for one run of the tool.
struct Terminal {
    private let screen: FileHandle
    private let line: FileHandle

    init() throws {
        var (screen, line): (Int32, Int32) = (0, 0)
        try #require(openpty(&screen, &line, nil, nil, nil) == 0)
        for descriptor in [screen, line] { _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC) }
        self.screen = FileHandle(fileDescriptor: screen, closeOnDealloc: true)
        self.line = FileHandle(fileDescriptor: line, closeOnDealloc: true)
    }

    /// Starts the tool with its errors on the terminal, and its output too unless that goes to a pipe.
    func run(_ arguments: [String], output: Pipe? = nil) throws {
        let process = Process()
        process.executableURL = Command.buildDirectory.appending(path: "objectdb")
        process.arguments = arguments
        if let output { process.standardOutput = output } else { process.standardOutput = line }
        process.standardError = line
        try process.run()
        try line.close()
    }

    /// Waits for the tool to end, and returns all that it showed.
    func text() async throws -> String {
        try await onNewThread { [screen] in
            var (text, byte): ([UInt8], UInt8) = ([], 0)
            while read(screen.fileDescriptor, &byte, 1) == 1 { text.append(byte) }
            return String(decoding: text, as: UTF8.self)
        }
    }
}
