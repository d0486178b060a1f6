import Foundation
import TestSupport
import Testing

struct TemporaryDirectoryTests {
    @Test func aKilledProcessLeavesNothingBehind() async throws {
        let result = await #expect(processExitsWith: .signal(SIGKILL), observing: [\.standardErrorContent]) {
            let directory = try TemporaryDirectory()
            FileHandle.standardError.write(Data(directory.url.deletingLastPathComponent().path.utf8))
            _ = withExtendedLifetime(directory) { kill(getpid(), SIGKILL) }
        }
        let root = trapMessage(result)
        try #require(root.contains("objectdb-test-"))
        for _ in 0..<3000 where fileSize(root) >= 0 { try await Task.sleep(for: .milliseconds(10)) }
        #expect(fileSize(root) < 0)
    }
}
