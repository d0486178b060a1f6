import Foundation

/// What became of a program that used a damaged file.
private enum Outcome: String, CaseIterable {
    case right
    case threw
    case trapped
    case signal = "died of a signal"
    case hung
    case wrong = "gave a wrong answer"

    /// - Parameter expected: What the program prints for the whole file.
    init(status: Int32, output: String, expected: String, path: String) {
        let answers = output.split(separator: "\n").filter { $0.hasPrefix(Warehouse.answerMark) }
        let isRightSoFar = expected.split(separator: "\n").starts(with: answers)
        let namesFile = output.contains("'\(path)'")
        self =
            switch status {
            case _ where !isRightSoFar: .wrong
            case 0: output == expected ? .right : .wrong
            case 1 << 8: namesFile ? .threw : .wrong
            case SIGALRM: .hung
            default: output.contains("ObjectDB: '\(path)' is damaged") ? .trapped : .signal
            }
    }

    var isAllowed: Bool { [.right, .threw, .trapped].contains(self) }
}

/// Damages copies of one file, and has the library read, verify and write each, and the tool check and recover it.
func damageFiles(times: Int, seed: Int, path: String) throws {
    srand48(seed)
    setenv("SWIFT_BACKTRACE", "enable=no", 1)
    try Warehouse(path: path).fill()
    let whole = try Data(contentsOf: URL(filePath: path))
    let copy = path + ".damaged"
    func run(_ use: Warehouse.Use, on bytes: Data) throws -> (status: Int32, output: String) {
        try bytes.write(to: URL(filePath: copy))
        let log = path + ".log"
        return (try Child("objectdb-stress", ["use", use.rawValue, copy], log: log).wait(), contents(of: log))
    }
    let expected = try Warehouse.Use.allCases.map { try run($0, on: whole).output }
    let dump = try tool("export", path).output
    var counts: [Warehouse.Use: [Outcome: Int]] = [:]
    var failures: [String] = []
    var recovered = 0
    for round in 1...times {
        let (bytes, damage) = damaged(whole)
        for (use, expected) in zip(Warehouse.Use.allCases, expected) {
            let (status, output) = try run(use, on: bytes)
            let outcome = Outcome(status: status, output: output, expected: expected, path: copy)
            counts[use, default: [:]][outcome, default: 0] += 1
            guard !outcome.isAllowed || use == .verify && outcome == .trapped else { continue }
            failures.append("Round \(round), \(damage): '\(use)' \(outcome.rawValue). \(output.suffix(300))")
        }
        try bytes.write(to: URL(filePath: copy))
        try failing(as: "Round \(round), \(damage)") { if try useTool(on: copy, expecting: dump) { recovered += 1 } }
    }
    print("\(times) damaged files of \(whole.count) bytes, of which the tool recovered \(recovered):")
    for use in Warehouse.Use.allCases {
        print("\(use):", Outcome.allCases.map { "\(counts[use]?[$0] ?? 0) \($0.rawValue)" }.joined(separator: ", "))
    }
    try require(failures.isEmpty, failures.joined(separator: "\n"))
    try require(counts[.verify]?[.threw] != nil, "No damage was reported.")
}

private func damaged(_ whole: Data) -> (bytes: Data, description: String) {
    let pageSize = Int(getpagesize())
    var bytes = whole
    // Half of the damage goes to the ends of a page, where LMDB keeps its offsets, keys and page numbers.
    func place() -> Int {
        let page = lrand48() % (whole.count / pageSize) * pageSize
        return page
            + [lrand48() % pageSize, lrand48() % pageSize, lrand48() % 48, pageSize - 1 - lrand48() % 160][
                lrand48() % 4]
    }
    let start = place()
    let page = start / pageSize * pageSize..<(start / pageSize + 1) * pageSize
    let range = lrand48() % 2 == 0 ? page : start..<min(whole.count, start + [1, 8, 100, 512][lrand48() % 4])
    switch lrand48() % 16 {
    case 0:
        return (whole.prefix(start), "cut at \(start)")
    case 1...3:
        bytes.resetBytes(in: range)
        return (bytes, "zeros at \(range)")
    case 4...7:
        for index in range { bytes[index] = UInt8(lrand48() % 256) }
        return (bytes, "noise at \(range)")
    case 8:
        let source = place() / pageSize * pageSize
        bytes[page] = whole[source..<source + pageSize]
        return (bytes, "the page at \(source) copied to \(page)")
    default:
        let places = [start, place(), place()]
        for place in places { bytes[place] ^= 1 << (lrand48() % 8) }
        return (bytes, "flipped bits at \(places)")
    }
}

/// `check` and `export` must report a file whose data has changed, and what `recover` makes must pass `check`.
/// - Returns: Whether the file could be recovered, which takes its header and its schema.
private func useTool(on path: String, expecting dump: String) throws -> Bool {
    let new = path + ".recovered"
    defer { for suffix in ["", "-lock"] { unlink(new + suffix) } }
    let export = try tool("export", path)
    let check = try tool("check", path)
    let recover = try tool("recover", path, new)
    for (status, output) in [export, check, recover] where status != 0 {
        try require(status == 1 << 8 && output.contains("'\(path)'"), "Status \(status), \(output.suffix(300))")
        try require(!output.contains("crash") && !output.contains("cannot be followed"), String(output.suffix(300)))
    }
    try require(export.output == dump || export.status != 0 && check.status != 0, "The damage was missed.")
    guard recover.status == 0 else { return false }
    try require(tool("check", new).status == 0, "The recovered file fails the check.")
    if recover.output.contains("Nothing was lost") {
        try require(tool("export", new).output == dump, "A loss was not listed.")
    }
    return true
}
