internal import CLMDB
import Foundation

/// A file that is built beside its destination and gets its name only when it is whole. Otherwise it is removed.
final class DraftFile {
    let path: String
    private let destination: String
    private let replaced: DataFile?

    /// A draft for a place where nothing is.
    init(for destination: String) throws(DatabaseError) {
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

    /// Gives the draft its name, durably. Its contents must be on disk already.
    func publish() throws(DatabaseError) {
        replaced?.lendAccess(to: path)
        guard replaced == nil ? renameWithoutReplacing() : rename(path, destination) == 0 else {
            throw DatabaseError(code: errno, action: "create", path: destination)
        }
        let parent = URL(filePath: destination).deletingLastPathComponent().path
        let directory = open(parent, O_RDONLY | O_CLOEXEC)
        guard directory >= 0 else { return }
        fsync(directory)
        close(directory)
    }

    private func renameWithoutReplacing() -> Bool {
        let noReplace: UInt32 = 1
        if renameat2(AT_FDCWD, path, AT_FDCWD, destination, noReplace) == 0 { return true }
        // Not every file system knows the flag.
        return (errno == EINVAL || errno == ENOSYS) && link(path, destination) == 0
    }
}
