import Foundation
import TestSupport
import Testing

/// The guide's whole way: port an app, build it and run it.
@Suite struct AppTests {
    private func workspace(copying fixture: String) throws -> Workspace {
        let workspace = try Workspace()
        let source = Command.packageDirectory.appending(path: "Tests/ObjectDBPortTests/Fixtures/\(fixture)")
        try FileManager.default.copyItem(at: source, to: workspace.directory.file(fixture))
        return workspace
    }

    @Test func anOldAppIsPortedBuiltAndRun() async throws {
        let workspace = try workspace(copying: "Stacks")
        let port = try await workspace.run("--write", "Stacks")
        #expect(port.status == 0 && port.errors.hasSuffix("9 of 9 files changed, 0 errors, 4 warnings.\n"))
        #expect(try await workspace.run("Stacks").output == "")

        try await workspace.build()
        let app = try await workspace.run(["./app", "stacks.realm"])
        #expect(app.status == 0, "\(app.errors)")
        #expect(try app.output == workspace.text("Stacks/output.txt"))
    }
}
