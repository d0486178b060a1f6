import ObjectDBCore

extension Command {
    static let check: Command = Command(
        name: "check", operands: ["FILE"],
        summary: "Verify checksums, indexes, links, inverses, owners and constraints."
    ) { arguments in
        let heading = "'\(arguments.file)' is damaged:"
        CrashGuard.install(saying: "\(heading) some of its pages cannot be followed. Restore it from a backup.")
        let session = try Session(path: arguments.file, key: arguments.key)
        let faults = withProgressBar("Checking") { Checker.faults(in: session, progress: $0) }
        guard faults.isEmpty else { throw DatabaseError(.damaged, heading, list: faults) }
        try Console.print("No faults in \(counted(session.tables.reduce(0) { $0 + $1.count }, "object")).")
    }

    static let recover: Command = Command(
        name: "recover", operands: ["FILE", "NEW"],
        summary: "Save all that is sound in a new file, and list what is lost."
    ) { arguments in
        let (count, losses) = try Recovery.recover(
            Session(path: arguments.file, key: arguments.key), to: arguments.operands[1])
        try Console.print("Saved \(counted(count, "object")).\(losses.isEmpty ? " Nothing was lost." : "")")
        for loss in losses { try Console.print("- " + loss.harmless) }
    }

    static let backup: Command = Command(
        name: "backup", operands: ["FILE", "COPY"], summary: "Write a consistent copy, while others go on writing."
    ) { arguments in
        let session = try Session(path: arguments.file, key: arguments.key)
        try withProgressBar("Copying") {
            try session.writeCopy(to: arguments.operands[1], key: arguments.key, progress: $0)
        }
    }

    static let compact: Command = Command(
        name: "compact", operands: ["FILE"], summary: "Give free space back. The file must not be open elsewhere."
    ) { arguments in
        let (before, after) = try withProgressBar("Compacting") {
            try ClosedFile.compact(at: arguments.file, key: arguments.key, progress: $0)
        }
        try Console.print("Compacted from \(before) to \(after) bytes.")
    }
}
