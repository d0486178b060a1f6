import Foundation
import TestSupport

/// Runs seeds in this process, and prints each with its fingerprint once it has passed. A failure ends the process.
func replay(_ seeds: Range<UInt64>) throws {
    for seed in seeds {
        let fingerprint = try Simulation.run(seed: seed)
        FileHandle.standardOutput.write(Data("\(seed) \(String(fingerprint, radix: 16))\n".utf8))
    }
}

/// Runs seeds in child processes, so that one that fails or traps does not stop the rest, and prints those that do.
/// - Returns: How many failed.
func explore(_ seeds: Range<UInt64>) async throws -> Int {
    // Flushes to a disk would take most of the time, and nothing here cuts the power.
    let environment = FileManager.default.isWritableFile(atPath: "/dev/shm") ? ["TMPDIR": "/dev/shm"] : [:]
    var failures = 0
    var rest = seeds
    while !rest.isEmpty {
        let batch = rest.prefix(250)
        let child = try await Command.run(
            product: "objectdb-simulation", ["replay", "\(batch.lowerBound)", "\(batch.count)"],
            environment: environment)
        rest = rest.dropFirst(child.output.count { $0 == "\n" })
        guard child.status != 0 else { continue }
        failures += 1
        let seed = rest.popFirst() ?? seeds.upperBound - 1
        // A trap's reason comes first, and the model's after the story.
        let lines = child.errors.split(separator: "\n")
        let reason = lines.first { $0.contains("FAILED") } ?? lines.first ?? "It crashed."
        let report = "Seed \(seed) failed. See: objectdb-simulation replay \(seed)\n  \(reason.prefix(300))\n"
        FileHandle.standardOutput.write(Data(report.utf8))
    }
    return failures
}
