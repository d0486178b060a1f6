import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

struct UpgradeTests {
    private let file: EncodedFile

    init() throws {
        file = try EncodedFile(.format1)
        try file.open(NotesFile.model).addNotes(3000)
    }

    private var format: FileFormat { get throws { try file.database().format } }

    private func usesNewLayouts() throws -> Bool {
        try Session(database: file.database()).firstBytes(in: .chunks).contains(Chunk.Layout.dictionary.rawValue)
    }

    @Test func aProgramThatIsAloneUpgradesAndThenWritesTheNewLayouts() throws {
        #expect(try format == .first)
        try NotesFile.open(file.path).addNotes(1000)
        #expect(try format == .second)
        #expect(try usesNewLayouts())
        let session = try NotesFile.open(file.path)
        #expect(session.notes.count == 4000)
        #expect(Checker.faults(in: session) == [])
    }

    @Test func besideAnotherProcessTheFileKeepsItsFormatAndItsLayouts() throws {
        do {
            let database = try file.database()
            let other = try DataFile(path: file.path, creating: false)
            try other.announcePresence(lockFile: DataFile.Identity(path: other.lockPath)?.inode)
            try NotesFile.open(file.path).addNotes(1000)
            withExtendedLifetime((database, other)) {}
        }
        #expect(try format == .first)
        #expect(try !usesNewLayouts())
    }

    @Test func readingOrFailingToOpenChangesNothing() throws {
        let before = try Data(contentsOf: file.directory.file())
        try Session(database: file.database()).openForReading(NotesFile.model)
        var later = NotesFile.model
        later.version = SchemaVersion(9)
        #expect(throws: CancellationError.self) {
            try Session(database: file.database()).open(later) { _ in throw CancellationError() }
        }
        #expect(try Data(contentsOf: file.directory.file()) == before)
    }

    @Test func copiesKeepTheFormatAndACompactionAfterAnUpgradeRepacks() throws {
        let copy = file.directory.file("copy").path
        try Session(database: file.database()).writeCopy(to: copy, key: nil)
        #expect(try Database.open(.file(path: copy), creating: false).format == .first)
        let old = try ClosedFile.compact(at: file.path).after
        #expect(try format == .first)
        #expect(try !usesNewLayouts())
        _ = try NotesFile.open(file.path)
        #expect(try ClosedFile.compact(at: file.path).after < old / 2)
        #expect(try Checker.faults(in: NotesFile.open(file.path)) == [])
    }

    @Test func aFullDiskLeavesTheOldFormatAndTheProgramStarts() async throws {
        try ClosedFile.compact(at: file.path)
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            let database = try Database.open(.file(path: path), creating: false)
            limitFileSize(to: 0)
            #expect(try NotesFile.open(path).notes.count == 3000)
            #expect(database.format == .first)
        }
        #expect(try format == .first)
        #expect(try Checker.faults(in: NotesFile.open(file.path)) == [])
    }
}
