import ObjectDB

/// Throws unless each ledger in `directory` is whole, passes `check`, holds what was acknowledged, and takes a commit.
/// - Returns: The last commit that each was found with.
@discardableResult
func verifyLedgers(in directory: String, against acknowledgements: [Acknowledgement]) throws -> [String: Int] {
    let files = try FileManager.default.contentsOfDirectory(atPath: directory).filter { $0.hasSuffix(".realm") }
    if let lost = acknowledgements.first(where: { !files.contains($0.file) }) { throw Failure("\(lost.file) is lost.") }
    var found: [String: Int] = [:]
    for file in files {
        let path = "\(directory)/\(file)"
        let version = try? schemaVersionAtURL(URL(filePath: path), encryptionKey: Encryption.keyData)
        let ledger = try Ledger(path: path, schemaVersion: version ?? 1)
        try check(path)
        try ledger.verify()
        if file == RealmSample.file { try RealmSample.verify(in: directory) }
        for promise in acknowledgements where promise.file == file {
            try require(ledger.last >= promise.commit, "Commit \(promise.commit) of \(file) is lost.")
            try require(ledger.schemaVersion >= promise.schemaVersion, "The migration of \(file) is lost.")
        }
        found[file] = ledger.last
        try ledger.advance()
    }
    return found
}
