import Foundation
import ObjectDBCore

/// Overwrites and truncates copies of one file. `check` must report each copy whose data changed, and never crash.
func damageFiles(times: Int, seed: Int, path: String) throws {
    func dump(_ path: String) throws -> [String] {
        var lines: [String] = []
        try Dump.export(Session(database: Database.open(.file(path: path), creating: false))) { lines.append($0) }
        return lines
    }
    srand48(seed)
    for _ in 0..<45 { try Ledger(path: path).advance() }
    let (whole, expected) = (try Data(contentsOf: URL(filePath: path)), try dump(path))
    let copy = path + ".damaged"
    var (reported, crashes) = (0, 0)
    for round in 1...times {
        var bytes = whole
        // Half of the damage goes to the start of a page, where LMDB keeps its pointers.
        let place = lrand48() % whole.count
        let start = lrand48() % 2 == 0 ? place : place & ~4095 + lrand48() % 160
        let range = start..<min(whole.count, start + [1, 8, 100, 4096][lrand48() % 4])
        switch lrand48() % 8 {
        case 0: bytes = whole.prefix(place)
        case 1, 2: bytes.resetBytes(in: range)
        default: for index in range { bytes[index] = UInt8(lrand48() % 256) }
        }
        try bytes.write(to: URL(filePath: copy))
        let (status, output) = try check(copy)
        if status == 0 {
            try require(try dump(copy) == expected, "Round \(round): check missed the damage at \(range).")
        } else {
            try require(
                status == 1 << 8 && output.contains("objectdb: "), "Round \(round): status \(status), \(output)")
            reported += 1
            if output.contains("cannot be followed") { crashes += 1 }
        }
    }
    try require(reported > 0, "No damage was reported.")
    print(
        "\(times) damaged files: \(reported) reported (\(crashes) by a crash of the reader), the rest unchanged in "
            + "data.")
}
