import ObjectDB
import SwiftData

/// What one process of the soak did, and what it took in each third of its time.
private struct Report: Codable {
    var requests: Int = 0
    var transfers: Int = 0
    var samples: [Usage] = []
}

/// Serves mixed requests in two processes, and checks that nothing is lost and that nothing keeps growing.
func soak(seconds: Int, path: String) throws {
    let bank = try Bank(path: path)
    let realm = try bank.open()
    try realm.write { for number in 0..<Bank.accounts { realm.create(Bank.Account.self, value: [number]) } }
    let logs = ["first", "second"].map { "\(path).\($0)" }
    let servers = try logs.map { try Child("objectdb-stress", ["serve", path, "\(seconds)"], log: $0) }
    var transfers = 0
    for (server, log) in zip(servers, logs) {
        try require(server.wait() == 0, "A server failed: \(contents(of: log))")
        let report = try JSONDecoder().decode(
            Report.self, from: Data((contents(of: log).split(separator: "\n").last ?? "").utf8))
        transfers += report.transfers
        print("\(report.requests) requests. The most in each third of the time:")
        try checkThatUsageLevelsOff(report.samples)
    }
    // This Realm has stayed on its first version all along.
    try require(realm.objects(Bank.Account.self).sum(of: \.transfers) == 0, "An idle Realm has lost its version.")
    realm.refresh()
    try Bank.verify(realm)
    let stored: Int = realm.objects(Bank.Account.self).sum(of: \.transfers)
    try require(stored == transfers, "\(transfers) transfers were acknowledged, and \(stored) are in the file.")
    try require(try ModelContext(bank.container).fetchCount(FetchDescriptor<Bank.Visit>()) == 0, "A visit is left.")
    for file in [path, path + ".store"] { try check(file) }
    print("All \(transfers) acknowledged transfers are in the file, and no others.")
}

/// One process of the soak. It prints its report last.
func serve(seconds: Int, path: String) throws {
    let bank = try Bank(path: path)
    let end = ContinuousClock.now + .seconds(seconds)
    Task.detached {
        do {
            print(String(decoding: try JSONEncoder().encode(await serve(bank, until: end, path: path)), as: UTF8.self))
            exit(0)
        } catch {
            print(error)
            exit(1)
        }
    }
    dispatchMain()
}

private func serve(_ bank: Bank, until end: ContinuousClock.Instant, path: String) async throws -> Report {
    try await withThrowingTaskGroup(of: Report.self) { group in
        for _ in 0..<48 {
            group.addTask {
                var report = Report()
                while .now < end {
                    report.transfers += try await Task { try await bank.handleRequest() }.value
                    report.requests += 1
                }
                return report
            }
        }
        var total = Report()
        let interval = (end - .now) / 60
        for _ in 0..<60 {
            total.samples.append(Usage(files: [path, path + ".store"]))
            try await Task.sleep(for: min(interval, max(.zero, end - .now)))
        }
        for try await report in group {
            total.requests += report.requests
            total.transfers += report.transfers
        }
        return total
    }
}

private func checkThatUsageLevelsOff(_ samples: [Usage]) throws {
    // The slack is for a peak that chance had not brought about before.
    let measures: [(name: String, value: KeyPath<Usage, Int>, slack: Int)] = [
        ("heap (KB)", \.heapKilobytes, 20000), ("threads", \.threads, 8), ("descriptors", \.descriptors, 8),
        ("files (KB)", \.fileKilobytes, 10000),
    ]
    for (name, value, slack) in measures {
        let peaks = (0..<3).map { samples[20 * $0..<20 * ($0 + 1)].map { $0[keyPath: value] }.max() ?? 0 }
        print("  \(name): \(peaks.map(String.init).joined(separator: ", "))")
        try require(peaks[2] <= max(peaks[0], peaks[1]) + slack, "The \(name) did not level off.")
    }
}
