import Foundation
import TestSupport
import Testing

/// The guide's whole way: port an app, build it, run it, and bring its data over.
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

    @Test func theGuidesExportLoadsWithItsLinks() async throws {
        let workspace = try workspace(copying: "Export")
        let guide = try String(contentsOf: Command.packageDirectory.appending(path: "docs/porting.md"), encoding: .utf8)
        let code = try #require(guide.components(separatedBy: "```").first { $0.contains("func exportJSON") })
        try workspace.write(Data(code.trimmingPrefix("swift").utf8), to: "Export/Guide.swift")
        try await workspace.build()

        let export = try await workspace.run(["./app"])
        try #require(export.status == 0, "\(export.errors)")
        let path = "PATH=\(Command.buildDirectory.path):/usr/bin:/bin"
        let load = try await workspace.run([path, "sh", "exported/import.sh", "new.realm"])
        try #require(load.status == 0, "\(load.errors)")

        func objects(in file: String) async throws -> [Substring] {
            let dump = try await workspace.run(product: "objectdb", "export", file)
            try #require(dump.status == 0, "\(dump.errors)")
            return Array(dump.output.split(separator: "\n").dropFirst())
        }
        let old = try await objects(in: "old.realm")
        #expect(old.count == 12)
        #expect(try await objects(in: "new.realm") == old)
    }
}
