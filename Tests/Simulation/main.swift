import Foundation

let words = Array(CommandLine.arguments.dropFirst())
let numbers = words.compactMap { UInt64($0) }
switch (words.first, numbers.count) {
case ("explore", 1...2):
    let first = numbers.count == 2 ? numbers[1] : UInt64.random(in: 0..<1 << 48)
    let failures = try await explore(first..<first + numbers[0])
    print("Simulated \(numbers[0]) seeds from \(first), of which \(failures) failed.")
    exit(failures == 0 ? 0 : 1)
case ("replay", 1...2):
    try replay(numbers[0]..<numbers[0] + (numbers.count == 2 ? numbers[1] : 1))
default:
    FileHandle.standardError.write(
        Data("Usage: objectdb-simulation explore COUNT [FIRST] | replay SEED [COUNT]\n".utf8))
    exit(2)
}
