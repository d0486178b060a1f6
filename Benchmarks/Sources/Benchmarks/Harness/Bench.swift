import CSQLite
import ObjectDB
import Synchronization

func fail(_ message: String) -> Never {
    FileHandle.standardError.write(Data("bench: \(message)\n".utf8))
    exit(1)
}

/// Times cases, checks their answers, and prints each as a row of a Markdown table.
@MainActor
final class Bench {
    /// Each case is run at least this often on each side, and the best time counts.
    static let repeats: Int = 3

    let rows: Int
    /// The ratio of each row so far.
    private(set) var ratios: [String: Double] = [:]
    private let directory: URL
    private let selected: Set<String>
    private var fileCount: Int = 0

    /// - Parameter selected: The cases to run, or none for all.
    init(rows: Int, selected: Set<String>, under parent: URL) throws {
        self.rows = rows
        self.selected = selected
        directory = parent.appending(path: "objectdb-bench-\(getpid())")
        try FileManager.default.createDirectory(at: directory, withIntermediateDirectories: true)
        print("| Case | ObjectDB | Baseline | Ratio | Target | Met |\n|---|--:|--:|--:|--:|---|")
    }

    func removeFiles() throws {
        try FileManager.default.removeItem(at: directory)
    }

    /// Whether any of the cases is to be run. Ask before an expensive setup.
    func wants(_ names: String...) -> Bool { selected.isEmpty || !selected.isDisjoint(with: names) }

    /// A path where there is no file yet.
    func newFile() -> URL {
        fileCount += 1
        return directory.appending(path: "\(fileCount)")
    }

    func newRealm(_ types: ObjectBase.Type...) throws -> Realm {
        try Realm(configuration: Realm.Configuration(fileURL: newFile(), objectTypes: types))
    }

    /// A case that fills the databases for later ones, and so runs once, whether it was asked for or not.
    func prepare(_ name: String, objectDB: () throws -> Int, sqlite: () throws -> Int) rethrows {
        try measure(name, target: 2, answer: nil, repeats: 1, objectDB: objectDB, baseline: sqlite)
    }

    /// Runs both sides in turns, and reports their best times. Both must give the same answer every time.
    /// - Parameter answer: The known answer of the first run at 1,000,000 rows, if there is one.
    func compare(
        _ name: String, target: Double? = 2, answer: Int? = nil, repeats: Int = Bench.repeats,
        objectDB: () throws -> Int, sqlite: () throws -> Int
    ) rethrows {
        guard wants(name) else { return }
        try measure(name, target: target, answer: answer, repeats: repeats, objectDB: objectDB, baseline: sqlite)
    }

    /// Compares 500 lone commits with SQLite's, and with the least that LMDB can ask of this disk: it syncs new pages, and
    /// then the page that makes them current.
    func compareCommits(_ name: String, objectDB: () throws -> Int, sqlite: () throws -> Int) throws {
        guard wants(name) else { return }
        let scratch = newFile()
        let page = Data(repeating: 1, count: 4096)
        try (page + page).write(to: scratch)
        let file = try FileHandle(forWritingTo: scratch)
        var best: (objectDB: Double, sqlite: Double, syncs: Double) = (.infinity, .infinity, .infinity)
        for _ in 0..<Self.repeats {
            let ours = try Self.time(objectDB)
            let theirs = try Self.time(sqlite)
            let syncs = try Self.time {
                for step in 0..<1000 {
                    try file.seek(toOffset: step.isMultiple(of: 2) ? 4096 : 0)
                    try file.write(contentsOf: page)
                    fdatasync(file.fileDescriptor)
                }
            }
            check(name, ours.result, is: theirs.result)
            best = (
                min(best.objectDB, ours.milliseconds), min(best.sqlite, theirs.milliseconds),
                min(best.syncs, syncs.milliseconds)
            )
        }
        report(name, best.objectDB, against: best.sqlite, target: 2)
        report("\(name), against two syncs", best.objectDB, against: best.syncs, target: 1.25)
    }

    func compareSizes(_ name: String, _ realm: Realm, _ sqlite: SQLite, target: Double = 1) {
        sqlite.execute("pragma wal_checkpoint(truncate)")
        let ours = realm.configuration.fileURL.map(Self.megabytes) ?? 0
        report(name, ours, against: Self.megabytes(of: sqlite.url), target: target, unit: "MB")
    }

    /// Runs and reports a case, whether it was asked for or not.
    func measure(
        _ name: String, target: Double?, answer: Int? = nil, repeats: Int, objectDB: () throws -> Int,
        baseline: () throws -> Int
    ) rethrows {
        var best: (objectDB: Double, sqlite: Double) = (.infinity, .infinity)
        for run in 0..<repeats {
            let ours = try Self.time(objectDB)
            let theirs = try Self.time(baseline)
            check(name, ours.result, is: theirs.result)
            if run == 0, rows == 1_000_000, let answer { check(name, ours.result, is: answer) }
            best = (min(best.objectDB, ours.milliseconds), min(best.sqlite, theirs.milliseconds))
        }
        report(name, best.objectDB, against: best.sqlite, target: target)
    }

    func check(_ name: String, _ answer: Int, is expected: Int) {
        if answer != expected { fail("\(name) gave \(answer), not \(expected)") }
    }

    /// Prints a row. The target is the highest ratio of `measured` to `baseline` that meets it.
    func report(_ name: String, _ measured: Double, against baseline: Double, target: Double?, unit: String = "ms") {
        let ratio = measured / baseline
        ratios[name] = ratio
        let figures = [measured, baseline].map { Self.rounded($0) + " " + unit } + [Self.rounded(ratio)]
        let verdict = target.map { ["\($0)", ratio <= $0 ? "yes" : "**no**"] } ?? ["", ""]
        print("| " + ([name] + figures + verdict).joined(separator: " | ") + " |")
    }

    static func time<Result>(_ work: () throws -> Result) rethrows -> (milliseconds: Double, result: Result) {
        let start: ContinuousClock.Instant = .now
        let result = try work()
        return ((.now - start) / .milliseconds(1), result)
    }

    /// The megabytes of heap in use now.
    nonisolated static var heap: Double { Double(heap_in_use()) / 1e6 }

    /// The most megabytes that `work` adds to the heap. Sampling slows it down, so do not time the same run.
    static func peakHeap(of work: () throws -> Void) rethrows -> Double {
        let start = heap
        let peak: Mutex<(size: Double, nextSample: ContinuousClock.Instant)> = Mutex((start, .now))
        let sampler = DispatchSource.makeTimerSource(queue: .global())
        sampler.setEventHandler { @Sendable in
            let begun: ContinuousClock.Instant = .now
            // A sample locks and walks the heap, so on a large one it would leave no time for the work.
            peak.withLock { if begun >= $0.nextSample { $0 = (max($0.size, heap), .now + (.now - begun) * 2) } }
        }
        sampler.schedule(deadline: .now(), repeating: .microseconds(200))
        sampler.activate()
        defer { sampler.cancel() }
        try work()
        return peak.withLock { $0.size } - start
    }

    static func megabytes(of file: URL) -> Double {
        Double((try? FileManager.default.attributesOfItem(atPath: file.path))?[.size] as? Int ?? 0) / 1e6
    }

    private static func rounded(_ number: Double) -> String {
        String(format: number >= 100 ? "%.0f" : "%.3g", number)
    }
}
