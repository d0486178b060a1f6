import Foundation

/// Records each workload, and verifies the files that a power cut at any moment of it could leave.
/// - Parameter syncs: False for a disk that ignores them, with which this must fail.
func cutPower(times: Int, seed: Int, syncs: Bool, directory: String) throws {
    srand48(seed)
    let cutsPerRecording = min(100, max(1, times / Workload.all.count))
    for (round, done) in stride(from: 0, to: times, by: cutsPerRecording).enumerated() {
        let workload = Workload.all[round % Workload.all.count]
        try failing(as: "Round \(round), \(workload.name)") {
            let recording = try Trial.run(workload, from: workload.prepare(in: directory), in: directory)
            try recording.cutPower(times: min(cutsPerRecording, times - done), in: directory, syncs: syncs)
        }
    }
    print("\(times) power cuts in \(Workload.all.count) workloads: no commit lost, none partial, no file damaged.")
}
