import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

struct FileOpeningTests {
    @Test(arguments: [
        ("Dear diary, today I wrote no database.", "it is not a database"),
        ("SQLite format 3\0" + String(repeating: "\0", count: 500), "SQLite database. Convert a store"),
        (String(repeating: "\0", count: 16) + "T-DB\u{18}\u{18}\0\0", "Realm's own file format. Convert it"),
    ])
    func aForeignFileIsNamed(contents: String, words: String) throws {
        let file = try NotesFile()
        try Data(contents.utf8).write(to: file.directory.file())
        try file.expectRefusal(.notADatabase, words)
    }

    @Test func anotherProgramsLMDBFileIsNamed() throws {
        let file = try NotesFile(rows: 1)
        var bytes = try file.bytes
        while let name = bytes.firstRange(of: Data("objectdb.".utf8)) { bytes[name] = Data("somebody.".utf8) }
        try bytes.write(to: file.directory.file())
        try file.expectRefusal(.notADatabase, "another program's LMDB file")
    }

    @Test func aDirectoryOrAPipeIsNamed() throws {
        let file = try NotesFile()
        mkdir(file.path, 0o700)
        try file.expectRefusal(.fileAccess, "it is a directory")
        rmdir(file.path)
        mkfifo(file.path, 0o600)
        expectFailure(.fileAccess, "not a regular file") { try file.open() }
    }

    @Test func aMissingFileIsNotMadeForReading() throws {
        let file = try NotesFile()
        expectFailure(.fileNotFound, file.path) { try Database.open(.file(path: file.path), creating: false) }
        #expect(try file.directory.contents().isEmpty)
    }

    @Test(arguments: [(#"{"format":3}"#, "is in format 3"), (#"{"format":2,"requiredFeatures":["zip"]}"#, "zip")])
    func aNewerFormatIsRefused(header: String, words: String) throws {
        let file = try NotesFile()
        do {
            let writer = try Environment(creating: file.path, inMemory: false).beginWrite()
            try Array(header.utf8).withUnsafeBytes {
                try FileEncoding(key: nil).put($0, at: .header, in: .meta, of: writer)
            }
            try writer.commit()
        }
        try file.expectRefusal(.unsupportedFormat, words)
    }

    @Test func aTruncatedFileIsRefusedOrWhole() throws {
        let file = try NotesFile(rows: 100, length: 700)
        for _ in 0..<5 { try file.open().addNotes(4, length: 700) }
        unlink(file.path + "-lock")
        let whole = try file.bytes
        var random = SeededRandom(seed: 1)
        for _ in 0..<300 {
            let length = 1 + random.int(below: whole.count - 1)
            try whole.prefix(random.oneIn(2) ? length : max(length & ~4095, 20)).write(to: file.directory.file())
            do {
                let session = try file.open()
                #expect(session.notes.count == 120 && Checker.faults(in: session).isEmpty)
                unlink(file.path + "-lock")
            } catch let error as DatabaseError {
                #expect(error.message.contains("truncated") || length < 20, "\(error)")
                #expect(try file.directory.contents() == ["test.realm"])
            }
        }
    }

    @Test func aHealthyFileMayEndBeforeItsLastPage() throws {
        let file = try NotesFile(rows: 200, length: 700)
        do {
            let session = try file.open()
            try session.write { session.catalog.deleteAllRows(of: [session.notes]) }
            for _ in 0..<5 { try session.addNotes(1) }
            // Pages that one write takes from the end of the file and frees again are never written.
            try session.write {
                try session.insertNotes(1, length: 2 << 20)
                try session.notes.columns[1].set(.string(""), at: Array(session.notes.rows)[5])
            }
            try #require(session.database.fileSize < session.store.reader.environment.extent.size)
        }
        let session = try file.open()
        #expect(session.notes.count == 6 && Checker.faults(in: session).isEmpty)
    }

    @Test func aDamagedCommitNumberDoesNotBringBackAnOlderVersion() throws {
        let file = try NotesFile(rows: 1)
        var bytes = try file.bytes
        let numbers = [144, Int(getpagesize()) + 144].sorted { bytes[$0] < bytes[$1] }
        bytes[numbers[1]] = 0
        try bytes.write(to: file.directory.file())
        try file.expectRefusal(.damaged, "header is damaged")
    }

    @Test func aDamagedHeaderNamesItsFile() throws {
        let file = try NotesFile(rows: 1)
        var bytes = try file.bytes
        while let name = bytes.firstRange(of: Data(#""format":"#.utf8)) { bytes.resetBytes(in: name) }
        try bytes.write(to: file.directory.file())
        try file.expectRefusal(.damaged, "'\(file.path)' is damaged")
    }

    @Test func filesAreForTheirOwnerAndTheLockFileFollowsTheData() throws {
        let file = try NotesFile()
        _ = try file.open()
        #expect(try file.directory.contents().map { permissions(file.directory.file($0).path) } == [0o600, 0o600])
        chmod(file.path, 0o660)
        _ = try file.open()
        #expect(permissions(file.path + "-lock") == 0o660)
    }

    @Test func aFailedCreationLeavesNothing() async throws {
        let file = try NotesFile()
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            limitFileSize(to: 10_000)
            defer { limitFileSize(to: nil) }
            expectFailure(.outOfSpace, path) { try NotesFile.open(path) }
        }
        #expect(try file.directory.contents().isEmpty)
    }

    @Test func aReadOnlyDirectoryCanBeRead() async throws {
        let file = try NotesFile(rows: 3)
        chmod(file.path, 0o444)
        chmod(file.directory.url.path, 0o555)
        defer { chmod(file.directory.url.path, 0o755) }
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            dropPrivileges()
            let session = try NotesFile.open(path)
            #expect(session.notes.count == 3)
            expectFailure(.permissionDenied, path) { try session.addNotes(1) }
            expectFailure(.permissionDenied, "other") { try NotesFile.open(path + "other") }
            expectFailure(.alreadyOpen, path) { try ClosedFile.compact(at: path) }
        }
        #expect(try file.directory.contents() == ["test.realm"])
    }

    @Test func noOneReadsWithoutTheLockFileBesideAWriter() async throws {
        let file = try NotesFile(rows: 3)
        chmod(file.path, 0o644)
        let writer = try file.open()
        chmod(file.path + "-lock", 0o444)
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            dropPrivileges()
            expectFailure(.permissionDenied, "-lock") { try NotesFile.open(path) }
        }
        try writer.addNotes(1)
    }

    @Test func everyNameOfAFileSharesOneDatabaseInAProcess() async throws {
        let file = try NotesFile(rows: 1)
        let (hard, symbolic) = (file.path + ".hard", file.path + ".symbolic")
        try #require(link(file.path, hard) == 0 && symlink(file.path, symbolic) == 0)
        let session = try file.open()
        for name in [hard, symbolic] { #expect(try NotesFile.open(name).database === session.database) }
        await #expect(processExitsWith: .success) { [hard = hard as String, symbolic = symbolic as String] in
            expectFailure(.incompatibleLockFile, "under another name") { try NotesFile.open(hard) }
            try NotesFile.open(symbolic).addNotes(1)
        }
        try session.refresh()
        #expect(session.notes.count == 2)
    }

    @Test(arguments: [false, true]) func aFileThatLeavesItsPlaceTakesNoMoreWrites(isReplaced: Bool) throws {
        let (file, other) = (try NotesFile(rows: 2), try NotesFile(rows: 5))
        let old = try file.open()
        expectFailure(.fileNotFound, "while it was open") {
            try old.write {
                try old.insertNotes(1, length: 1)
                _ = isReplaced ? rename(other.path, file.path) : unlink(file.path)
            }
        }
        expectFailure(.fileNotFound, "while it was open") { try old.beginWrite() }
        let new = try file.open()
        try new.addNotes(1)
        #expect(old.notes.count == 2 && new.notes.count == (isReplaced ? 6 : 1))
    }

    @Test func processesThatCreateOpenAndFailAtOnceLoseNoCommit() async throws {
        let file = try NotesFile()
        await withTaskGroup { group in
            for _ in 0..<5 {
                group.addTask {
                    await #expect(processExitsWith: .success) { [path = file.path as String] in
                        for _ in 0..<20 {
                            try NotesFile.open(path).addNotes(1)
                            // This one fails inside LMDB, when the lock file is open and the map is not.
                            try limitAddressSpace(toAnother: 12 << 20)
                            #expect(throws: DatabaseError.self) { try NotesFile.open(path) }
                            try limitAddressSpace(toAnother: 1 << 40)
                        }
                    }
                }
            }
        }
        #expect(try file.open().notes.count == 100)
        #expect(try file.directory.contents() == ["test.realm", "test.realm-lock"])
    }

    @Test func threadsOpenAndCloseAtOnce() throws {
        let file = try NotesFile()
        DispatchQueue.concurrentPerform(iterations: 60) { _ in
            #expect(throws: Never.self) { try file.open().addNotes(1) }
        }
        #expect(try file.open().notes.count == 60)
    }

    @Test func noDescriptorReachesAnotherProgram() throws {
        let file = try NotesFile(rows: 1)
        let session = try file.open()
        let descriptors = try FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd").filter {
            (try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/fd/" + $0))?.hasPrefix(file.path)
                == true
        }
        #expect(descriptors.count >= 3)
        for descriptor in descriptors { #expect(fcntl(Int32(descriptor)!, F_GETFD) & FD_CLOEXEC != 0) }
        withExtendedLifetime(session) {}
    }

    @Test func printingToAClosedStreamDoesNotReachTheFile() async throws {
        let file = try NotesFile(rows: 1)
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            for descriptor: Int32 in 0...2 { close(descriptor) }
            try withExtendedLifetime(NotesFile.open(path)) {
                for descriptor: Int32 in 0...2 { _ = write(descriptor, [UInt8](repeating: 0, count: 100), 100) }
            }
        }
        #expect(try file.open().notes.count == 1)
    }

    @Test func readersAreLimitedFarAboveRealUse() throws {
        let file = try NotesFile(rows: 1)
        let database = try Database.open(.file(path: file.path), creating: false)
        var readers = try (0..<ReaderTable.capacity).map { _ in try database.beginRead() }
        expectFailure(.fileAccess, "16384 readers") { try database.beginRead() }
        readers.removeLast()
        #expect(try database.beginRead().version == readers[0].version)
    }
}
