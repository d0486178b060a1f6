import Foundation

// Usage: Benchmarks [CASE ...]. ROWS sets the size, and BENCH_DIR the directory, which should be on a real disk.
// CHART names a file to draw the basic cases in.

let environment: [String: String] = ProcessInfo.processInfo.environment
guard let rows = Int(environment["ROWS"] ?? "1000000"), rows >= 1000 else {
    fail("ROWS must be a whole number of at least 1000")
}
let bench: Bench = try Bench(
    rows: rows, selected: Set(CommandLine.arguments.dropFirst()),
    under: URL(filePath: environment["BENCH_DIR"] ?? "/var/tmp"))

try ItemCases.run(bench)
try runEncrypted(bench)
try runTextSearch(bench)
try runGrouping(bench)
try runLive(bench)
try runObservers(bench)
runSnapshotDiff(bench)
try runFootprint(bench)
try runRandomKeys(bench)
try GraphCases.run(bench)
try runCascade(bench)
try runWideModel(bench)
try runLongList(bench)
try runPolymorphism(bench)
try ServerCases.run(bench)
try MigrationCases.run(bench)
try ModelCases.run(bench)

try bench.removeFiles()
if let path = environment["CHART"], !path.isEmpty {
    try Chart(rows: rows, ratios: bench.ratios).svg.write(toFile: path, atomically: true, encoding: .utf8)
}
