import Foundation

/// Prints the number of each commit once it has returned.
func writeUntilKilled(path: String) throws -> Never {
    let ledger = try Ledger(path: path)
    while true { FileHandle.standardOutput.write(Data("\(try ledger.advance())\n".utf8)) }
}

func readUntilKilled(path: String) throws -> Never {
    let ledger = try Ledger(path: path)
    while true {
        let before = ledger.last
        ledger.realm.refresh()
        try ledger.verify()
        try require(ledger.last >= before, "A reader went back from \(before) to \(ledger.last).")
        usleep(5000)
    }
}

/// Kills writers at random moments, beside readers that are killed now and then too.
func killWriters(times: Int, seed: Int, path: String) throws {
    srand48(seed)
    var readers: [Child] = []
    var last = try Ledger(path: path).last
    var unacknowledged = 0
    for round in 1...times {
        if round % 10 == 1 {
            for (number, reader) in readers.enumerated() {
                try require(reader.kill(), "A reader stopped: " + contents(of: path + ".reader\(number)"))
            }
            // With no reader, each opener is the first and sets up the locks afresh.
            readers = try (0..<(round % 50 == 11 ? 0 : 2)).map {
                try Child("objectdb-stress", ["reader", path], log: path + ".reader\($0)")
            }
        }
        let log = path + ".writer"
        let writer = try Child("objectdb-stress", ["writer", path], log: log)
        // One in ten may die while it opens the file. The others get to their first commit.
        if lrand48() % 10 > 0 { while contents(of: log).isEmpty { usleep(1000) } }
        usleep(UInt32(lrand48() % 5000))
        try require(writer.kill(), "A writer stopped: " + contents(of: log))

        let acknowledged = contents(of: log).split(separator: "\n").compactMap { Int($0) }.last ?? last
        let ledger = try Ledger(path: path)
        last = ledger.last
        try require(
            (0...1).contains(last - acknowledged), "Round \(round): \(acknowledged) was acknowledged, \(last) found.")
        unacknowledged += last - acknowledged
        try failing(as: "Round \(round)") {
            try ledger.verify()
            try check(path)
        }
    }
    print("\(times) kills in \(last) commits: none lost, none partial. \(unacknowledged) fell just after a commit.")
}
