import Foundation

/// Acts out `steps` on the ledger at `path`, for tests that need a process in a container of its own.
///
/// Processes keep in step through *marks*, which are empty files in the directory `marks`.
func perform(_ steps: [String], path: String, marks: String) throws {
    @Sendable func mark(_ name: String) { close(open("\(marks)/\(name)", O_CREAT | O_WRONLY, 0o600)) }
    @Sendable func wait(for name: String) { while access("\(marks)/\(name)", F_OK) != 0 { usleep(2000) } }
    // A test that has failed sets no more marks.
    signal(SIGALRM) { _ in _exit(2) }
    alarm(120)

    let ledger = try Ledger(path: path, readOnly: steps.first == "read-only")
    for step in steps {
        let words = step.split(separator: " ").map(String.init)
        switch (words[0], words.last ?? "") {
        case ("read-only", _): break
        case ("mark", let name): mark(name)
        case ("await", let name): wait(for: name)
        case ("commit", let count): for _ in 0..<(Int(count) ?? 1) { try ledger.advance() }
        case ("invalidate", _): ledger.realm.invalidate()
        case ("report", _):
            try ledger.verify()
            print(ledger.last)
        case ("exit", _): _exit(0)
        case ("die-soon", _):
            Thread.detachNewThread {
                usleep(300_000)
                kill(getpid(), SIGKILL)
            }
        case ("write-on-thread-until", let name):
            Thread.detachNewThread {
                let outcome = Result {
                    let writer = try Ledger(path: path)
                    try writer.realm.write {
                        _ = writer.addEntry()
                        mark("writing")
                        wait(for: name)
                    }
                }
                exit((try? outcome.get()) == nil ? 1 : 0)
            }
            while true { pause() }
        default: throw Failure("There is no step '\(step)'.")
        }
    }
}
