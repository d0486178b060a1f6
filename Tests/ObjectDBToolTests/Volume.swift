import Foundation
import TestSupport

/// A directory with a database, on which processes act out the steps of `objectdb-stress perform`.
struct Volume {
    static let unshare: [String] = ["unshare", "--map-root-user", "--mount", "--pid", "--fork", "--kill-child"]
    /// A script for a container that sees the volume read-only.
    static let readOnly: String =
        #"mount --bind "$VOLUME" "$VOLUME" && mount -o remount,bind,ro "$VOLUME" && exec "$@""#

    private let directory: TemporaryDirectory
    private let marks: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
        marks = try TemporaryDirectory()
    }

    var path: String { directory.file().path }

    func onHost(_ steps: String...) async throws -> Command {
        try await Command.run(program + steps)
    }

    /// - Parameter script: What the container's first process runs. It gets the program as its arguments.
    func inContainer(running script: String = #"exec "$@""#, _ steps: String...) async throws -> Command {
        try await Command.run(
            Self.unshare + ["sh", "-c", script, "sh"] + program + steps, environment: ["VOLUME": directory.url.path])
    }

    func mark(_ name: String) throws {
        try Data().write(to: marks.file(name))
    }

    /// Waits for a mark, and throws if it does not come in the time that its process may live.
    func wait(for name: String) async throws {
        let deadline = ContinuousClock.now + .seconds(120)
        while try !marks.contents().contains(name) {
            guard ContinuousClock.now < deadline else { throw POSIXError(.ETIMEDOUT) }
            try await Task.sleep(for: .milliseconds(5))
        }
    }

    private var program: [String] {
        [Command.buildDirectory.appending(path: "objectdb-stress").path, "perform", path, marks.url.path]
    }
}
