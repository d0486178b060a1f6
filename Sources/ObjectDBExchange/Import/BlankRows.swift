/// The rows of a CSV file that have nothing in them, not even quotes. Each may be an object, or mere padding.
struct BlankRows {
    struct Tally {
        fileprivate var count: Int = 0
        fileprivate var firstLine: Int = 0

        mutating func add(line: Int) {
            if count == 0 { firstLine = line }
            count += 1
        }
    }

    var loaded: Tally = Tally()
    var skipped: Tally = Tally()

    /// What became of them.
    var remarks: [String] {
        [(loaded, "loaded, with nil or empty values"), (skipped, "skipped, as no object can be blank")]
            .filter { $0.0.count > 0 }.map { tally, fate in
                let others = tally.count == 1 ? "was" : "and \(tally.count - 1) more were"
                return "The blank row on line \(tally.firstLine) \(others) \(fate)."
            }
    }
}
