internal import CLMDB
import Glibc

extension DatabaseError {
    /// Describes an `errno` or an LMDB result that was met while trying to `action` the file at `path`.
    init(code: Int32, action: String, path: String) {
        let (kind, cause) = Self.explain(code)
        self.init(kind, "Cannot \(action) '\(path)': \(cause).")
    }

    private static func explain(_ code: Int32) -> (Kind, String) {
        let text = String(cString: mdb_strerror(code))
        return switch code {
        case ENOENT: (.fileNotFound, "there is no such file or directory")
        case EEXIST: (.fileExists, "something with that name exists already")
        case EISDIR: (.fileAccess, "it is a directory")
        case EACCES, EPERM, EROFS: (.permissionDenied, text)
        case ENOSPC, EDQUOT, EFBIG: (.outOfSpace, "there is no room for it to grow (\(text))")
        // LMDB reports a short write, which is how a full disk often shows, as an I/O error.
        case EIO: (.outOfSpace, "the disk is full or failing (\(text))")
        case ENOMEM: (.addressSpaceExhausted, "the process is out of memory or address space")
        case MDB_MAP_FULL:
            (.outOfSpace, "it has reached the maximum size that it was opened with; reopen it with a greater one")
        case MDB_MAP_RESIZED:
            (.addressSpaceExhausted, "another process grew it past the maximum size that it was opened with")
        case MDB_TXN_FULL: (.outOfSpace, "the write is too big for one transaction; split it into several")
        case MDB_READERS_FULL: (.fileAccess, "\(ReaderTable.capacity) readers have it open, which is the limit")
        case MDB_PANIC: (.fileAccess, "LMDB gave up on it after a failed write; close it in this process and reopen it")
        case MDB_VERSION_MISMATCH: (.incompatibleLockFile, "a process with another build of LMDB has it open")
        case MDB_CORRUPTED, MDB_PAGE_NOTFOUND, MDB_INVALID, MDB_INCOMPATIBLE, MDB_NOTFOUND:
            (.damaged, "it is damaged (\(text))")
        default: (.fileAccess, text)
        }
    }
}
