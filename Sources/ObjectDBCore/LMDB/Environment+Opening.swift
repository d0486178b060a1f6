internal import CLMDB
import Foundation

extension Environment {
    /// Opens a file that has passed inspection, for use beside other processes. The caller holds its opening lock.
    static func share(_ file: DataFile, maximumSize: Int?) throws(DatabaseError) -> Environment {
        let environment = try Environment(sharing: file, maximumSize: maximumSize)
        guard environment.readerTable.namesThisProcess else { return environment }
        // We have no reads yet, so those are a dead process's that had our id, as a restarted container does. They
        // would pass for alive as long as we are, and LMDB frees them only when we close.
        environment.close()
        return try Environment(sharing: file, maximumSize: maximumSize)
    }

    private convenience init(sharing file: DataFile, maximumSize: Int?) throws(DatabaseError) {
        let lockFile = try LockFile.open(for: file)
        let handle: OpaquePointer
        do {
            try lockFile?.allocate(slots: ReaderTable.allocationStep)
            let flags = lockFile == nil ? MDB_RDONLY | MDB_NOLOCK : file.isWritable ? 0 : MDB_RDONLY
            handle = try Self.open(file.path, flags: flags, fileSize: file.size, maximumSize: maximumSize)
        } catch {
            lockFile?.close()
            throw error
        }
        try self.init(handle, path: file.path, creating: false, sharing: file, lockFile: lockFile)
    }

    /// Opens an inspected file that no one else has open. The caller holds its opening lock until this is released.
    convenience init(reading file: DataFile) throws(DatabaseError) {
        let size = try file.size
        let handle = try Self.open(file.path, flags: MDB_RDONLY | MDB_NOLOCK, fileSize: size, maximumSize: size)
        try self.init(handle, path: file.path, creating: false)
    }

    /// Makes the keyspaces in a new file, which no one else may know of yet unless it is in memory.
    convenience init(creating path: String, inMemory: Bool, expectedSize: Int = 0, maximumSize: Int? = nil)
        throws(DatabaseError)
    {
        let flags = inMemory ? MDB_NOSYNC : MDB_NOLOCK
        let handle = try Self.open(path, flags: flags, fileSize: expectedSize, maximumSize: maximumSize)
        try self.init(handle, path: path, creating: true)
    }

    /// Halves the map until it fits the address space, with a fresh handle each time: a failed one is unusable.
    private static func open(_ path: String, flags: Int32, fileSize: Int, maximumSize: Int?) throws(DatabaseError)
        -> OpaquePointer
    {
        try checkLibraryVersion(path: path)
        catchFileSizeSignal()
        var mapSize = maximumSize ?? AddressSpace.mapSize(forFileOf: fileSize)
        while true {
            var handle: OpaquePointer?
            var code = mdb_env_create(&handle)
            guard code == 0, let handle else { throw DatabaseError(code: code, action: "open", path: path) }
            mdb_env_set_maxdbs(handle, MDB_dbi(Keyspace.allCases.count))
            mdb_env_set_maxreaders(handle, ReaderTable.capacity)
            mdb_env_set_mapsize(handle, mapSize)
            code = mdb_env_open(handle, path, UInt32(flags | MDB_NOSUBDIR | MDB_NOTLS), 0o600)
            if code == 0 { return handle }
            mdb_env_close(handle)
            // The data file has passed inspection, so this is about the other.
            guard code != MDB_INVALID else {
                throw DatabaseError(
                    .incompatibleLockFile,
                    "Cannot open '\(path)': its lock file is not valid. Close it everywhere and try again.")
            }
            mapSize /= 2
            // Valgrind refuses a large map with EINVAL.
            guard code == ENOMEM || code == EINVAL, mapSize >= max(fileSize, AddressSpace.smallestMap) else {
                throw DatabaseError(code: code, action: "open", path: path)
            }
        }
    }

    /// The library that is loaded need not be the one whose header the package was built with.
    private static func checkLibraryVersion(path: String) throws(DatabaseError) {
        var major: Int32 = 0
        var minor: Int32 = 0
        var patch: Int32 = 0
        mdb_version(&major, &minor, &patch)
        // The previews of 1.0 call themselves 0.9.90.
        guard (major, minor, patch) >= (0, 9, 90) else { return }
        throw DatabaseError(
            .unsupportedFormat,
            "Cannot open '\(path)': this process has loaded LMDB \(major).\(minor).\(patch), and from LMDB 1.0 on the "
                + "file format is another. Run the program with LMDB 0.9.")
    }
}
