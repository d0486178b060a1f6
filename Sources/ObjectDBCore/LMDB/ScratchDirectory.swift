import Foundation

/// Runs `body` with a new private directory, and then removes it. A file that is still open lasts until it is closed.
package func withScratchDirectory<Result>(_ body: (_ path: String) throws(DatabaseError) -> Result)
    throws(DatabaseError) -> Result
{
    let directory = NSTemporaryDirectory() + "objectdb-" + UUID().uuidString
    guard mkdir(directory, 0o700) == 0 else { throw DatabaseError(code: errno, action: "create", path: directory) }
    defer { try? FileManager.default.removeItem(atPath: directory) }
    return try body(directory)
}
