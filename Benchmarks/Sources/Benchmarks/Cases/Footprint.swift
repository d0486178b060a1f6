import ObjectDB

/// What must not grow with the table. The baseline of `open` is a file of 1,000 items.
@MainActor
func runFootprint(_ bench: Bench) throws {
    guard bench.wants("insert heap", "open", "first query", "enumerate heap", "filter heap") else { return }
    let files: (large: URL, small: URL) = (bench.newFile(), bench.newFile())
    let sqliteFile = bench.newFile()
    let ours = try Bench.peakHeap { _ = try Realm.withItems(bench.rows, at: files.large) }
    let theirs = Bench.peakHeap { _ = SQLite.withItems(bench.rows, at: sqliteFile) }
    bench.report("insert heap", ours, against: theirs, target: nil, unit: "MB")
    if bench.rows == 1_000_000 {
        bench.report("insert heap, against its limit", ours, against: 80, target: 1, unit: "MB")
    }
    _ = try Realm.withItems(1000, at: files.small)

    func items(in file: URL) throws -> Results<Item> {
        try Realm(configuration: Realm.Configuration(fileURL: file, objectTypes: [Item.self])).objects(Item.self)
    }

    func timeToOpen(_ file: URL) throws -> Double {
        try (0..<50).map { _ in try Bench.time { try items(in: file).count }.milliseconds }.min() ?? 0
    }

    bench.report("open", try timeToOpen(files.large), against: try timeToOpen(files.small), target: 1.5)

    // Neither side has the file open, but the system has it cached.
    try bench.compare("first query", target: nil, answer: 33175, repeats: 10) {
        try items(in: files.large).where { $0.score < 100_000 && $0.done }.count
    } sqlite: {
        SQLite(sqliteFile).integer("select count(*) from item where score < 100000 and done")
    }

    // Against the size of the file, since the caches of chunk addresses grow with it, up to 3 MB for each column.
    let size: Double = Bench.megabytes(of: files.large)
    let enumerating = try Bench.peakHeap {
        bench.check("enumerate heap", try items(in: files.large).count { $0.done }, is: (bench.rows + 2) / 3)
    }
    bench.report("enumerate heap", enumerating, against: size, target: nil, unit: "MB")
    let filtering = try Bench.peakHeap {
        bench.check("filter heap", try items(in: files.large).where { $0.done }.count, is: (bench.rows + 2) / 3)
    }
    bench.report("filter heap", filtering, against: size, target: nil, unit: "MB")
}
