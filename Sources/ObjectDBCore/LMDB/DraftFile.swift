internal import CLMDB
import Foundation

/// A file that is built beside its destination and gets its name only when it is whole. Otherwise it is removed.
package final class DraftFile {
    let path: String
    private let destination: String
    private let replaced: DataFile?

    /// A draft for a place where nothing is.
    package init(for destination: String) throws(DatabaseError) {
        var status = stat()
        guard lstat(destination, &status) != 0 else {
            throw DatabaseError(code: EEXIST, action: "create", path: destination)
        }
        var template = Array((destination + "-new-XXXXXX").utf8CString)
        let descriptor = mkstemp(&template)
        guard descriptor >= 0 else { throw DatabaseError(code: errno, action: "create", path: destination) }
        close(descriptor)
        path = String(decoding: template.dropLast().map(UInt8.init(bitPattern:)), as: UTF8.self)
        self.destination = destination
        replaced = nil
    }

    /// A draft that will take the place of `file`, whose opening lock the caller holds.
    init(replacing file: DataFile) {
        path = file.draftPath
        destination = file.path
        replaced = file
        unlink(path)
    }

    deinit {
        unlink(path)
        unlink(path + DataFile.lockSuffix)
    }

    /// Gives the draft its name, durably.
    ///
    /// If only the sync of the name fails, a new file is removed again. One that has replaced a database stays, since it
    /// is the only one left, and its next opener syncs the name.
    package func publish() throws(DatabaseError) {
        let draft = try DataFile(path: path, creating: false)
        let isNew = try replaced?.size ?? 0 == 0
        try replaced?.copyPermissions(to: path)
        try draft.sync()
        // After the rename, a kill would leave this with nothing to remove it.
        unlink(path + DataFile.lockSuffix)
        // No one may commit to the file while a power cut could still take its name away.
        try draft.withOpeningLock { () throws(DatabaseError) in
            // An opener that finds a lock file takes the name to be on the disk.
            if let replaced, unlink(replaced.lockPath) != 0, errno != ENOENT, errno != EPERM {
                throw DatabaseError(code: errno, action: "delete", path: replaced.lockPath)
            }
            guard replaced == nil ? renameWithoutReplacing() : rename(path, destination) == 0 else {
                throw DatabaseError(code: errno, action: "create", path: destination)
            }
            do throws(DatabaseError) {
                try draft.syncDirectory()
            } catch {
                if isNew { unlink(destination) }
                throw error
            }
        }
    }

    private func renameWithoutReplacing() -> Bool {
        let noReplace: UInt32 = 1
        if renameat2(AT_FDCWD, path, AT_FDCWD, destination, noReplace) == 0 { return true }
        // Not every file system knows the flag.
        return (errno == EINVAL || errno == ENOSYS) && link(path, destination) == 0
    }
}
