import Foundation
import ObjectDBCore

// Runs that are too long for the test suite, which runs short versions of them. See `make stress`.

let words = Array(CommandLine.arguments.dropFirst())
let numbers = words.compactMap { Int($0) }
if words.contains("encrypted") { Encryption.turnOn() }
// Each conversion of a Realm file would print a line.
Log.shared.threshold = .warn
do {
    switch (words.first, numbers.count) {
    case ("kills", 2): try inTemporaryDirectory { try killWriters(times: numbers[0], seed: numbers[1], path: $0) }
    case ("damage", 2): try inTemporaryDirectory { try damageFiles(times: numbers[0], seed: numbers[1], path: $0) }
    case ("churn", 1): try inTemporaryDirectory { try churn(rows: numbers[0], path: $0) }
    case ("full-disk", 1): try inTemporaryDirectory { try overfill(megabytes: numbers[0], path: $0) }
    case ("power-cuts", 2):
        try inTemporaryDirectory {
            try cutPower(times: numbers[0], seed: numbers[1], syncs: !words.contains("unsynced"), directory: $0)
        }
    case ("failing-calls", 3):
        try inTemporaryDirectory { try failCalls(oneIn: numbers[0], cuts: numbers[1], seed: numbers[2], directory: $0) }
    case ("soak", 1): try inTemporaryDirectory { try soak(seconds: numbers[0], path: $0) }
    case ("serve", 1): try serve(seconds: numbers[0], path: words[1])
    case ("old-versions", 1): try inTemporaryDirectory { try commitBesideOldVersions(commits: numbers[0], path: $0) }
    case ("perform", _): try perform(Array(words.dropFirst(3)), path: words[1], marks: words[2])
    case ("holder", _): try holdUntilTold(path: words[1])
    case ("use", _): try Warehouse(path: words[2]).run(Warehouse.Use(rawValue: words[1]) ?? .read)
    case ("writer", _): try writeUntilKilled(path: words[1])
    case ("reader", _): try readUntilKilled(path: words[1])
    default:
        throw Failure(
            """
            Usage: objectdb-stress kills N SEED
                                   power-cuts N SEED [unsynced]
                                   failing-calls ONE-IN CUTS SEED
                                   damage N SEED
                                   churn ROWS
                                   full-disk MEGABYTES
                                   old-versions COMMITS
                                   soak SECONDS
            Add the word 'encrypted' to use encrypted files.
            """)
    }
} catch {
    FileHandle.standardError.write(Data("\(error)\n".utf8))
    exit(1)
}
