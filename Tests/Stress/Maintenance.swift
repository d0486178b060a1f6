import Foundation
import ObjectDBCore

// What the `objectdb` tool does, without the cost of starting it.

/// Throws if `objectdb check` would report a fault.
func check(_ path: String) throws {
    let database = try Database.open(.file(path: path), creating: false, key: Encryption.key)
    let faults = Checker.faults(in: try Session(database: database))
    try require(faults.isEmpty, faults.joined(separator: "\n"))
}

func compact(_ path: String) throws {
    try ClosedFile.compact(at: path, key: Encryption.key)
}

/// Makes an empty file in an old format, and keeps it in that format while `fill` runs. An encrypted one has the newest.
func makeFile(at path: String, in format: FileFormat, _ fill: () throws -> Void) throws {
    let draft = try DraftFile(for: path)
    _ = try Session(restoringTo: draft, uuid: UUID(), ancestors: nil, format: format, key: Encryption.key)
    try draft.publish()
    // This is the lock of the last byte by which another process shows that it has the file open.
    let descriptor = open(path, O_RDONLY | O_CLOEXEC)
    defer { close(descriptor) }
    var presence = flock(l_type: Int16(F_RDLCK), l_whence: Int16(SEEK_SET), l_start: 1 << 62 + 2, l_len: 1, l_pid: 0)
    let setDescriptorLock: Int32 = 37
    try require(fcntl(descriptor, setDescriptorLock, &presence) == 0, "'\(path)' cannot be locked.")
    try fill()
}
