import Foundation

/// A file that another database wrote, open for reading.
package protocol ForeignStore {
    /// What such a file is called in messages, such as "a Realm file".
    static var name: String { get }
    /// What the names of the files that belong with it add to its own.
    static var companionSuffixes: [String] { get }

    /// Its classes and schema version, or nil if it has none.
    var model: Model? { get }

    /// Throws if the other database could go on writing to the file after it had been replaced.
    func checkThatItIsUnused() throws(DatabaseError)

    /// Adds all its objects to the open write of a session that has `model` and no objects.
    func copyObjects(into session: Session, progress: ProgressHandler?) throws
}

extension ForeignStore {
    package static var companionSuffixes: [String] { [] }

    package func checkThatItIsUnused() throws(DatabaseError) {}
}

/// Opens a file of another database, or gives nil if it is not of that format.
///
/// It throws if the file is, and cannot be read, or cannot be with that key.
package typealias ForeignFormat = (ForeignFile, EncryptionKey?) throws(DatabaseError) -> (any ForeignStore)?

/// The bytes of a file of any kind. It is never written through this.
package struct ForeignFile {
    /// Tells one state of a file from others.
    package struct State: Hashable {
        fileprivate let identity: DataFile.Identity
        fileprivate let size: Int
        fileprivate let modified: [Int]
    }

    let file: DataFile

    package var path: String { file.path }

    package var size: Int {
        get throws(DatabaseError) { try file.size }
    }

    package var state: State {
        get throws(DatabaseError) {
            let status = try DataFile.status(of: file.descriptor, path: path)
            return State(
                identity: file.identity, size: Int(status.st_size),
                modified: [status.st_mtim.tv_sec, status.st_mtim.tv_nsec])
        }
    }

    package var isSQLite: Bool {
        get throws(DatabaseError) { try read(at: 0, count: 16).elementsEqual("SQLite format 3\0".utf8) }
    }

    /// Reads `count` bytes, or fewer at the end of the file.
    package func read(at offset: Int, count: Int) throws(DatabaseError) -> [UInt8] {
        try file.read(at: offset, count: count)
    }

    package func copy(to path: String) throws(DatabaseError) {
        try file.copyBytes(to: path)
    }

    /// Whether someone else has a lock on any of these bytes.
    package func isLocked(in bytes: ClosedRange<off_t>) throws(DatabaseError) -> Bool {
        try file.locks.lockedByte(in: bytes) != nil
    }
}

extension ForeignFile {
    /// Nil if nothing is there.
    package init?(at path: String) throws(DatabaseError) {
        guard try DataFile.Identity(path: path) != nil else { return nil }
        self.init(file: try DataFile(path: path, creating: false))
    }
}

extension DatabaseError {
    /// The error for a SQLite file, in a build that cannot look inside one.
    package static func needsCoreDataImport(_ path: String) -> DatabaseError {
        DatabaseError(
            .unsupported,
            "Cannot open '\(path)': it is a SQLite database. To convert a store of SwiftData or Core Data, build with "
                + "the trait CoreDataImport, as in .package(url: …, traits: [\"CoreDataImport\"]).")
    }
}
