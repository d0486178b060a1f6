import Foundation

/// Overwrites and truncates copies of one file.
///
/// `check` and `export` must each report every copy whose data changed, and never die of a signal.
func damageFiles(times: Int, seed: Int, path: String) throws {
    srand48(seed)
    for _ in 0..<45 { try Ledger(path: path).advance() }
    let (whole, expected) = (try Data(contentsOf: URL(filePath: path)), try tool("export", path).output)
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
        let (check, export) = (try tool("check", copy), try tool("export", copy))
        for (status, output) in [check, export] {
            if status == 0 {
                try require(export.output == expected, "Round \(round): the damage at \(range) was missed.")
            } else {
                try require(status == 1 << 8 && output.contains(copy), "Round \(round): status \(status), \(output)")
            }
        }
        if check.status != 0 { reported += 1 }
        if check.output.contains("cannot be followed") { crashes += 1 }
    }
    try require(reported > 0, "No damage was reported.")
    print("\(times) damaged files: \(reported) reported, \(crashes) of them after a signal. The rest kept their data.")
}
