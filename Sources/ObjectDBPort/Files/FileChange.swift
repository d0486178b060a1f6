import Foundation

/// The old and the new contents of a file.
struct FileChange {
    let path: String
    let old: [UInt8]
    let new: [UInt8]

    /// Replaces each file atomically. The edits of one file rely on those of another, so all are written out before
    /// any takes its place.
    static func write(_ changes: [FileChange]) throws {
        var drafts: [String] = []
        defer { for draft in drafts { unlink(draft) } }
        for change in changes { drafts.append(try change.writeDraft()) }
        for (change, draft) in zip(changes, drafts) {
            guard rename(draft, change.path) == 0 else { throw FileError(cannot: "replace", change.path) }
        }
    }

    private func writeDraft() throws -> String {
        let name = ".objectdb-port-\(UUID().uuidString)"
        let draft = URL(filePath: path).deletingLastPathComponent().appending(path: name).path
        var status = stat()
        let descriptor = stat(path, &status) == 0 ? open(draft, O_WRONLY | O_CREAT | O_EXCL, 0o600) : -1
        guard descriptor >= 0 else { throw FileError(cannot: "write", path) }
        defer { close(descriptor) }
        // Only root may give a file away, and for anyone else it is no reason to stop.
        _ = fchown(descriptor, status.st_uid, status.st_gid)
        guard (try? FileHandle(fileDescriptor: descriptor).write(contentsOf: new)) != nil,
            fchmod(descriptor, status.st_mode & ~S_IFMT) == 0, fsync(descriptor) == 0
        else {
            defer { unlink(draft) }
            throw FileError(cannot: "write", path)
        }
        return draft
    }
}
