import Foundation
import ObjectDBCore

/// Inserts and deletes rows five times over. The last rounds must reuse the space of the first.
func churn(rows: Int, path: String) throws {
    let ledger = try Ledger(path: path)
    var sizes: [Int] = []
    for _ in 0..<5 {
        try ledger.session.write {
            for number in 0..<rows { _ = try ledger.entries.insert([.int(Int64(number)), .string("row \(number)")]) }
        }
        try ledger.session.write { ledger.session.catalog.deleteAllRows(of: [ledger.entries]) }
        sizes.append(ledger.session.database.fileSize)
    }
    try require(sizes[4] <= sizes[2] + sizes[2] / 100 + 16384, "The file keeps growing: \(sizes).")
    print("File size after each round of \(rows) rows: \(sizes).")
}

/// Runs out of room in a write so big that LMDB would go to the disk before the commit. The block must read all of it.
func overfill(megabytes: Int, path: String) throws {
    let ledger = try Ledger(path: path)
    let text = Value.string(String(repeating: "x", count: 4000))
    var limit = rlimit()
    getrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit)
    var lowered = rlimit(rlim_cur: 1 << 20, rlim_max: limit.rlim_max)
    setrlimit(Int32(RLIMIT_FSIZE.rawValue), &lowered)
    var readBack = 0
    let outcome = Result {
        try ledger.session.write {
            for number in 0..<250 * megabytes { _ = try ledger.entries.insert([.int(Int64(number)), text]) }
            readBack = ledger.entries.rows.count { ledger.entries.columns[1].value(at: $0) == text }
        }
    }
    setrlimit(Int32(RLIMIT_FSIZE.rawValue), &limit)
    guard case .failure(let error as DatabaseError) = outcome, error.kind == .outOfSpace else {
        throw Failure("The write ended with \(outcome).")
    }
    try require(readBack == 250 * megabytes, "The write read back \(readBack) of its rows.")
    try ledger.session.write { _ = try ledger.entries.insert([.int(0), text]) }
    try require(try ledger.entries.count == 1 && tool("check", path).status == 0, "The file is not as it should be.")
    print("A write of \(megabytes) MB without room ran to its end and threw, and the next one succeeded.")
}
