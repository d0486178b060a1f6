import Foundation

struct Failure: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}

func require(_ condition: Bool, _ failure: @autoclosure () -> String) throws {
    if !condition { throw Failure(failure()) }
}

/// Runs `body`, and puts `context` before whatever it throws.
func failing(as context: @autoclosure () -> String, _ body: () throws -> Void) throws {
    do {
        try body()
    } catch {
        throw Failure("\(context()): \(error)")
    }
}

/// Passes `body` the path of a database in a directory that is removed afterwards.
func inTemporaryDirectory(_ body: (String) throws -> Void) throws {
    let directory = FileManager.default.temporaryDirectory.resolvingSymlinksInPath().path + "/objectdb-stress-\(UUID())"
    try FileManager.default.createDirectory(atPath: directory, withIntermediateDirectories: false)
    defer { try? FileManager.default.removeItem(atPath: directory) }
    try body(directory + "/stress.realm")
}

/// A running product of this package. It is killed when it is released.
final class Child {
    private var process: pid_t = 0

    /// - Parameter log: The file that takes what it prints.
    init(_ product: String, _ arguments: [String], log: String) throws {
        let directory = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
        let words = ([directory.appending(path: product).path] + arguments).map { strdup($0) }
        var actions = posix_spawn_file_actions_t()
        posix_spawn_file_actions_init(&actions)
        defer {
            posix_spawn_file_actions_destroy(&actions)
            for word in words { free(word) }
        }
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log, O_WRONLY | O_CREAT | O_TRUNC, 0o600)
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO)
        try require(posix_spawn(&process, words[0]!, &actions, nil, words + [nil], environ) == 0, "No \(product).")
    }

    deinit {
        if process > 0 { _ = kill() }
    }

    /// The status as `waitpid` gives it.
    func wait() -> Int32 {
        var status: Int32 = 0
        waitpid(process, &status, 0)
        process = 0
        return status
    }

    /// Returns whether it was still running.
    func kill() -> Bool {
        Glibc.kill(process, SIGKILL)
        return wait() == SIGKILL
    }
}

func contents(of path: String) -> String {
    String(decoding: FileManager.default.contents(atPath: path) ?? Data(), as: UTF8.self)
}

/// Runs a command of the `objectdb` tool on a file. The status is as `waitpid` gives it.
func tool(_ command: String, _ path: String, _ others: String...) throws -> (status: Int32, output: String) {
    let log = "\(path).\(command)"
    return (
        try Child("objectdb", [command, path] + others + Encryption.toolOptions(for: path), log: log).wait(),
        contents(of: log)
    )
}
