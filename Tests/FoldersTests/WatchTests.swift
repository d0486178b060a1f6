import Foundation
import TestSupport
import Testing

extension FoldersTests {
    @Test(.timeLimit(.minutes(10))) func watchPrintsWhatOtherProcessesDo() async throws {
        try await folders("add Home")
        let (watcher, output) = (Process(), directory.file("output"))
        try Data().write(to: output)
        watcher.executableURL = Command.buildDirectory.appending(path: "folders")
        watcher.arguments = ["--file", directory.file().path, "watch"]
        watcher.standardOutput = try FileHandle(forWritingTo: output)
        try watcher.run()
        defer { kill(watcher.processIdentifier, SIGKILL) }
        let steps = [
            ("list", "Watching 1 folder."), ("add Work", "added Work"), ("memo Home milk", "changed Home"),
            ("rename Work Art", "renamed Work to Art"), ("delete Home", "deleted Home"),
        ]
        var lines: [String] = []
        for (count, step) in steps.enumerated() {
            try await folders(step.0)
            while lines.count <= count {
                try await Task.sleep(for: .milliseconds(10))
                lines = try String(contentsOf: output, encoding: .utf8).split(separator: "\n").map(String.init)
            }
        }
        #expect(lines == steps.map(\.1))
    }
}
