import ObjectDBCore

/// Runs `work`, with a bar on standard error if that is a terminal and the work takes a while.
func withProgressBar<Result>(_ title: String, _ work: (ProgressHandler?) throws -> Result) rethrows -> Result {
    guard Console.showsErrorsOnTerminal else { return try work(nil) }
    var nextDrawing: ContinuousClock.Instant = .now + .milliseconds(300)
    var width = 0
    defer { if width > 0 { Console.writeToStandardError("\r" + String(repeating: " ", count: width) + "\r") } }
    return try work { fraction in
        guard .now >= nextDrawing else { return }
        nextDrawing = .now + .milliseconds(100)
        let filled = Int(30 * fraction)
        let bar = String(repeating: "#", count: filled) + String(repeating: ".", count: 30 - filled)
        let line = "\(title) [\(bar)] \(Int(100 * fraction))%"
        width = line.count
        Console.writeToStandardError("\r" + line)
    }
}
