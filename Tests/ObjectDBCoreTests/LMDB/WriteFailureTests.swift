import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

struct WriteFailureTests {
    @Test func aCommitWithoutRoomChangesNothingAndCanBeRetried() async throws {
        let file = try NotesFile(rows: 10)
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            let session = try NotesFile.open(path)
            // The limit falls at the file's end, inside a page, and well into the write.
            for room in [0, 100, 50_000] {
                limitFileSize(to: fileSize(path) + room)
                expectFailure(.outOfSpace, path) { try session.addNotes(200, length: 3000) }
                limitFileSize(to: nil)
                #expect(session.notes.count == 10 && Checker.faults(in: session).isEmpty)
            }
            try session.addNotes(200, length: 3000)
        }
        let session = try file.open()
        #expect(session.notes.count == 210 && Checker.faults(in: session).isEmpty)
    }

    @Test func aFileSizeLimitDoesNotKillTheMakerOfADraft() async throws {
        let file = try NotesFile()
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            limitFileSize(to: 0)
            defer { limitFileSize(to: nil) }
            expectFailure(.outOfSpace, path) { try Environment(creating: DraftFile(for: path).path, inMemory: false) }
        }
    }

    @Test func aWriteNearTheLimitReadsAndCommitsLikeAnyOther() throws {
        let file = try NotesFile()
        let database = try Database.open(.file(path: file.path), creating: true, maximumSize: 1 << 20)
        var random = SeededRandom(seed: 3)
        var expected: [UInt64: UInt8] = [:]
        func number(_ entry: Transaction.Entry?) -> UInt64? { entry?.key[range: 4..<10].bigEndianNumber }
        for _ in 0..<2 {
            let writer = try database.lockForWriting()
            // So many changes use up the estimate, though they take little of the room.
            for step in 0..<5000 {
                let key = step < 1000 ? UInt64(step) : UInt64(random.int(below: 1500))
                let value = random.oneIn(3) ? nil : UInt8(random.int(below: 256))
                try StorageKey(99, key).withBytes { key in
                    guard let value else { return try writer.change(key, to: nil, in: .values) }
                    try [UInt8](repeating: value, count: 100).withUnsafeBytes {
                        try writer.put($0, at: key, in: .values)
                    }
                }
                expected[key] = value
                guard step % 20 == 0 else { continue }
                let probe = UInt64(random.int(below: 1500))
                let found = try StorageKey(99, probe).withBytes {
                    (
                        try writer.get($0, in: .values)?.first, number(try writer.entry(atOrAfter: $0, in: .values)),
                        number(try writer.entry(before: $0, in: .values))
                    )
                }
                #expect(found.0 == expected[probe])
                #expect(found.1 == expected.keys.filter { $0 >= probe }.min())
                #expect(found.2 == expected.keys.filter { $0 < probe }.max())
            }
            try writer.commit()
        }
        var stored: [UInt64: UInt8] = [:]
        try database.beginRead().forEachVerifiedEntry(in: .values) { stored[number($0)!] = $0.value[0] }
        #expect(stored == expected)
    }

    @Test func aFileThatOthersGrowPastTheMaximumGivesAnError() async throws {
        let file = try NotesFile(rows: 1)
        let session = try NotesFile.open(file.path, maximumSize: 1 << 20)
        await #expect(processExitsWith: .success) { [path = file.path as String] in
            try NotesFile.open(path).addNotes(1, length: 2 << 20)
        }
        expectFailure(.addressSpaceExhausted, "another process grew it") { try session.refresh() }
        expectFailure(.addressSpaceExhausted, "another process grew it") { try session.addNotes(1) }
        #expect(session.notes.count == 1)
    }

    @Test func aWriteThatCouldNotBeReadBackDoesNotBegin() throws {
        let file = try NotesFile(rows: 1)
        let session = try file.open()
        var readers: [Transaction] = []
        while let reader = try? session.database.beginRead() { readers.append(reader) }
        expectFailure(.fileAccess, "readers") { try session.addNotes(1) }
        readers.removeLast()
        try session.addNotes(1)
        #expect(session.notes.count == 2)
    }

    @Test func aKilledWriterLeavesNoTraceAndNoLock() async throws {
        let file = try NotesFile(rows: 1)
        let session = try file.open()
        await #expect(processExitsWith: .signal(SIGKILL)) { [path = file.path as String] in
            let session = try NotesFile.open(path)
            try session.write {
                try session.insertNotes(50, length: 3000)
                kill(getpid(), SIGKILL)
            }
        }
        try session.addNotes(1)
        #expect(session.notes.count == 2 && Checker.faults(in: session).isEmpty)
    }

    @Test func aKilledReaderPinsNothing() async throws {
        let file = try NotesFile(rows: 1)
        let session = try file.open()
        await #expect(processExitsWith: .signal(SIGKILL)) { [path = file.path as String] in
            _ = withExtendedLifetime(try NotesFile.open(path)) { kill(getpid(), SIGKILL) }
        }
        for _ in 0..<100 { try session.addNotes(1) }
        #expect(fileSize(file.path) < 400_000)
    }

    @Test func aWriteMayEndOnAnotherThread() async throws {
        let file = try NotesFile(rows: 1)
        let session = Smuggled(try file.open())
        try await onNewThread { try session.value.beginWrite { false } }
        try await onNewThread {
            try session.value.insertNotes(1, length: 1)
            try session.value.commit()
        }
        try file.open().addNotes(1)
        #expect(try file.open().notes.count == 3)
    }

    @Test func aSecondWriteOnOneThreadThrows() throws {
        let file = try NotesFile(rows: 1)
        let (first, second) = (try file.open(), try file.open())
        try first.write { expectFailure(.deadlock, "already has a write open") { try second.addNotes(1) } }
        try second.addNotes(1)
    }
}
