import ObjectDB

/// Inserts and deletes rows five times over. The last rounds must reuse the space of the first.
func churn(rows: Int, path: String) throws {
    let realm = try Ledger(path: path).realm
    var sizes: [Int] = []
    for _ in 0..<5 {
        try realm.write {
            for number in 0..<rows { realm.create(Ledger.Entry.self, value: [number, "row \(number)"]) }
        }
        try realm.write { realm.deleteAll() }
        sizes.append(try URL(filePath: path).resourceValues(forKeys: [.fileSizeKey]).fileSize ?? 0)
    }
    try require(sizes[4] <= sizes[2] + sizes[2] / 100 + 16384, "The file keeps growing: \(sizes).")
    print("File size after each round of \(rows) rows: \(sizes).")
}

/// Runs out of room in a write so big that LMDB would go to the disk before the commit. The block must read all of it.
func overfill(megabytes: Int, path: String) throws {
    let realm = try Ledger(path: path).realm
    let entries = realm.objects(Ledger.Entry.self)
    let text = String(repeating: "x", count: 4000)
    var limit = rlimit()
    getrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit)
    var lowered = rlimit(rlim_cur: 1 << 20, rlim_max: limit.rlim_max)
    setrlimit(Int32(RLIMIT_FSIZE.rawValue), &lowered)
    var readBack = 0
    let outcome = Result {
        try realm.write {
            for number in 0..<250 * megabytes { realm.create(Ledger.Entry.self, value: [number, text]) }
            readBack = entries.count { $0.text == text }
        }
    }
    setrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit)
    guard case .failure(let error as Realm.Error) = outcome, error.code == .outOfDiskSpace else {
        throw Failure("The write ended with \(outcome).")
    }
    try require(readBack == 250 * megabytes, "The write read back \(readBack) of its rows.")
    try realm.write { _ = realm.create(Ledger.Entry.self, value: [0, text]) }
    try require(entries.count == 1, "The file has \(entries.count) rows instead of one.")
    try check(path)
    print("A write of \(megabytes) MB without room ran to its end and threw, and the next one succeeded.")
}
