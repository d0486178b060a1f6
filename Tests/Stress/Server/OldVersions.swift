import ObjectDB

/// Makes small commits while a frozen Realm, an idle thread, a sleeping task and another process keep old versions.
func commitBesideOldVersions(commits: Int, path: String) throws {
    let ledger = try Ledger(path: path)
    for _ in 0..<100 { try ledger.advance() }
    let holder = try Child("objectdb-stress", ["holder", path], log: path + ".holder")
    while !FileManager.default.fileExists(atPath: path + ".ready") { usleep(1000) }
    let frozen = Ledger(realm: ledger.realm.freeze())
    let holding = DispatchGroup()
    let finished = DispatchGroup()
    for isInTask in [false, true] {
        holding.enter()
        finished.enter()
        let hold: @Sendable () throws -> Ledger = {
            defer { holding.leave() }
            return try Ledger(path: path)
        }
        let end: @Sendable (Ledger) -> Void = { ledger in
            precondition(ledger.last == 100 && (try? ledger.verify()) != nil, "A holder has lost its version.")
            finished.leave()
        }
        if isInTask {
            Task.detached {
                let ledger = try hold()
                while !FileManager.default.fileExists(atPath: path + ".done") {
                    try await Task.sleep(for: .milliseconds(50))
                }
                end(ledger)
            }
        } else {
            Thread {
                guard let ledger = try? hold() else { return }
                waitUntilDone(path)
                end(ledger)
            }.start()
        }
    }
    holding.wait()

    let before = Usage(files: [path])
    for _ in 0..<commits { try ledger.advance() }
    let after = Usage(files: [path])
    try Data().write(to: URL(filePath: path + ".done"))
    finished.wait()
    try frozen.verify()
    try require(frozen.last == 100, "The frozen Realm has lost its version.")
    try require(holder.wait() == 0, "The other process failed: \(contents(of: path + ".holder"))")
    let growth = after.fileKilobytes - before.fileKilobytes
    try require(growth < 20000, "The file grew by \(growth) KB.")
    print(
        "\(commits) commits beside old versions: the file grew by \(growth) KB, and the heap by \(after.heapKilobytes - before.heapKilobytes) KB."
    )
}

func holdUntilTold(path: String) throws {
    let ledger = try Ledger(path: path)
    try Data().write(to: URL(filePath: path + ".ready"))
    waitUntilDone(path)
    try ledger.verify()
    try require(ledger.last == 100, "It has lost its version.")
}

private func waitUntilDone(_ path: String) {
    while !FileManager.default.fileExists(atPath: path + ".done") { usleep(50000) }
}
