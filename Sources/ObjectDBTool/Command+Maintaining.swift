import Foundation
import ObjectDBCore

extension Command {
    static let check: Command = Command(
        name: "check", operands: ["FILE"], summary: "Verify checksums, indexes, links, owners and constraints.",
        options: [Option("in-process", does: "Do not read in a child process. A damaged file may then crash the tool.")]
    ) { arguments in
        guard arguments.has("in-process") else { return try checkInChildProcess(arguments.file) }
        let session: Session = try Session(path: arguments.file)
        let faults: [String] = Console.withProgress("Checking") { Checker.faults(in: session, progress: $0) }
        guard faults.isEmpty else { throw DatabaseError(.damaged, "'\(arguments.file)' is damaged:", list: faults) }
        try Console.print("No faults in \(counted(session.tables.reduce(0) { $0 + $1.count }, "object")).")
    }

    static let backup: Command = Command(
        name: "backup", operands: ["FILE", "COPY"], summary: "Write a consistent copy, while others go on writing."
    ) { arguments in
        let session: Session = try Session(path: arguments.file)
        try Console.withProgress("Copying") { try session.writeCopy(to: arguments.operands[1], progress: $0) }
    }

    static let compact: Command = Command(
        name: "compact", operands: ["FILE"], summary: "Give free space back. The file must not be open elsewhere."
    ) { arguments in
        let before: Int = try ClosedFile.sizes(at: arguments.file).total
        try Console.withProgress("Compacting") { try ClosedFile.compact(at: arguments.file, progress: $0) }
        let after: Int = try FileManager.default.attributesOfItem(atPath: arguments.file)[.size] as? Int ?? 0
        try Console.print("Compacted from \(before) to \(after) bytes.")
    }

    /// LMDB follows whatever its pages say, so reading a damaged file can end in a signal. That is a finding too.
    private static func checkInChildProcess(_ path: String) throws {
        setenv("SWIFT_BACKTRACE", "enable=no", 1)
        let line: [String] = ["objectdb", "check", "--in-process", "--", path]
        let words: [UnsafeMutablePointer<CChar>?] = line.map { (word: String) in strdup(word) }
        var child: pid_t = 0
        var status: Int32 = 0
        guard posix_spawn(&child, "/proc/self/exe", nil, nil, words + [nil], environ) == 0,
            waitpid(child, &status, 0) == child
        else { throw DatabaseError(.fileAccess, "Cannot start the process that reads the file. Try --in-process.") }
        let signal: Int32 = status & 0x7f
        if signal == 0 { exit(status >> 8) }
        let cause: String = String(cString: strsignal(signal))
        guard [SIGSEGV, SIGBUS, SIGABRT, SIGILL, SIGTRAP, SIGFPE].contains(signal) else {
            throw DatabaseError(.fileAccess, "The check was stopped before it finished (\(cause)).")
        }
        throw DatabaseError(
            .damaged, "'\(path)' is damaged: some of its pages cannot be followed (\(cause)). Restore it from a backup."
        )
    }
}
