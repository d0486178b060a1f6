import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

struct MetaPageTests {
    /// Runs `body` while the descriptor through which LMDB writes meta pages leads to a full disk.
    private func withFullDisk(underMetaPagesOf path: String, _ body: () -> Void) throws {
        let descriptors = try FileManager.default.contentsOfDirectory(atPath: "/proc/self/fd").compactMap { Int32($0) }
        let meta = try #require(
            descriptors.first {
                (try? FileManager.default.destinationOfSymbolicLink(atPath: "/proc/self/fd/\($0)")) == path
                    && fcntl($0, F_GETFL) & O_DSYNC != 0
            })
        let saved = fcntl(meta, F_DUPFD_CLOEXEC, 0)
        let full = open("/dev/full", O_WRONLY | O_CLOEXEC)
        dup2(full, meta)
        body()
        dup2(saved, meta)
        close(saved)
        close(full)
    }

    @Test func aFailedWriteOfTheMetaPageCostsOnlyThatCommit() throws {
        let file = try NotesFile(rows: 3)
        let writer = try file.open()
        try withFullDisk(underMetaPagesOf: file.path) {
            for _ in 0..<3 { expectFailure(.outOfSpace, file.path) { try writer.addNotes(5) } }
            #expect(throws: Never.self) { try file.open() }
        }
        #expect(try file.open().notes.count == 3)
        try writer.addNotes(1)
        #expect(try file.open().notes.count == 4)
        #expect(try Checker.faults(in: file.open()).isEmpty)
    }

    @Test func aReaderKeepsItsVersionThroughAFailedWriteOfTheMetaPage() throws {
        let file = try NotesFile(rows: 50, length: 700)
        let reader = try file.open()
        let writer = try file.open()
        try withFullDisk(underMetaPagesOf: file.path) {
            expectFailure(.outOfSpace, file.path) { try writer.addNotes(1) }
        }
        for _ in 0..<10 { try writer.addNotes(20, length: 900) }
        #expect(reader.notes.count == 50)
        #expect(Checker.faults(in: reader).isEmpty)
    }

    @Test func aFileOpensAgainStraightAfterAFailedWriteOfTheMetaPage() throws {
        let file = try NotesFile(rows: 3)
        do {
            let writer = try file.open()
            try withFullDisk(underMetaPagesOf: file.path) {
                expectFailure(.outOfSpace, file.path) { try writer.addNotes(1) }
            }
        }
        #expect(try Checker.faults(in: file.open()).isEmpty)
        try file.open().addNotes(1)
        #expect(try file.open().notes.count == 4)
    }
}
