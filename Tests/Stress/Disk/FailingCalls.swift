import Foundation

/// Runs each workload with its first call failing, then its second, and so on, in every kind of ``Fault``.
/// - Parameter odds: One in so many of those runs is made.
/// - Parameter cuts: How many power cuts to try on each, since a failed write or sync may show only after one.
func failCalls(oneIn odds: Int, cuts: Int, seed: Int, directory: String) throws {
    srand48(seed)
    var callCount = 0
    var runCount = 0
    var errorCount = 0
    for workload in Workload.all {
        let start = try workload.prepare(in: directory)
        let calls = try Trial.run(workload, from: start, in: directory).calls
        callCount += calls.count
        for (position, call) in calls.enumerated() {
            for kind in Fault.Kind.allCases where (call.writes || !kind.needsWrite) && lrand48() % odds == 0 {
                try failing(as: "\(workload.name), with call \(position + 1) (\(call.name)) failing as '\(kind)'") {
                    let fault = Fault(kind: kind, start: position)
                    let recording = try Trial.run(workload, from: start, in: directory, fault: fault)
                    try verifyOutcome(of: recording, in: directory)
                    try recording.cutPower(times: cuts, in: directory)
                    runCount += 1
                    if recording.hasThrown { errorCount += 1 }
                }
            }
        }
    }
    print(
        "\(runCount) faults at \(callCount) calls, with \(runCount * cuts) power cuts: \(errorCount) gave a clear error, "
            + "the rest did no harm, and the data was whole.")
}

private func verifyOutcome(of recording: Recording, in directory: String) throws {
    try require(recording.hasThrown || !recording.hasFailedSync, "A failed sync was ignored.")
    let acknowledgements = recording.end.acknowledgements
    for (file, last) in try verifyLedgers(in: directory, against: acknowledgements) {
        let commits = Set(acknowledgements.filter { $0.file == file }.map(\.commit))
        try require(commits == Set((commits.min() ?? 0)...last), "A write that threw has changed \(file).")
    }
}
