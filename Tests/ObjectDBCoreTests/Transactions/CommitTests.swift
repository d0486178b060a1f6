import Foundation
import TestSupport
import Testing

@testable import ObjectDBCore

struct CommitTests {
    @Test func aCommitReportsTheVersionThatItMade() throws {
        let file = try NotesFile(rows: 1)
        let session = try file.open()
        let before = session.version
        try session.beginWrite()
        #expect(try session.commit() == nil)
        try session.beginWrite()
        try session.insertNotes(1, length: 1)
        #expect(try session.commit()?.version == before + 1)
    }

    @Test func anEmptyWriteDoesNotTakeAnotherWritersCommitForItsOwn() throws {
        let file = try NotesFile(rows: 1)
        let first = try file.open()
        let second = try file.open()
        try first.beginWrite()
        #expect(first.notes.count == 1)
        // The other writer gets in after the lock is released, and before the first has moved on.
        _ = try first.beginCommit()
        try second.addNotes(1)
        first.finishPendingCommit()
        try first.addNotes(1)
        #expect(first.notes.count == 3)
        #expect(Checker.faults(in: first).isEmpty)
    }

    @Test func aFailedTryForTheLockSparesThoseWhoAskedAfterItBegan() throws {
        let file = try NotesFile(rows: 1)
        let session = try file.open()
        let queue = session.database.writeQueue
        let (answered, elsewhere) = (DispatchSemaphore(value: 0), file.path + ".away")
        let early = WriteRequest(on: session.database) { false }
        var late: WriteRequest?
        try session.database.environment.holdingWriteLock {
            // The file is away for the first try, and back for the next.
            rename(file.path, elsewhere)
            early.whenReady { rename(elsewhere, file.path) }
            while queue.update({ if case .busy = queue.phase { false } else { true } }) { usleep(1000) }
            late = WriteRequest(on: session.database, options: .blocks) { false }
            late?.whenReady { answered.signal() }
        }
        answered.wait()
        expectFailure(.fileNotFound, "moved") { try session.beginWrite(claiming: early) }
        #expect(try session.beginWrite(claiming: #require(late)))
        session.rollBackAll()
    }

    @Test func aDraftIsCommittedInPartsAndStillTakesForwardLinks() throws {
        let directory = try TemporaryDirectory()
        let draft = try DraftFile(for: directory.file().path)
        let session = try Session(restoringTo: draft, uuid: UUID(), ancestors: nil, key: nil)
        try session.open(
            .items(0, ["bytes": ColumnType(.data), "next": ColumnType(.link, isOptional: true, target: "Item")]))
        let (before, table) = (session.version, session.notes)
        try session.write {
            session.allowForwardLinks()
            for row in 0..<100 as Range<RowKey> {
                _ = try table.insert([.data(Data(count: 10_000)), .link(RowID(table: table.id, key: (row + 1) % 100))])
                try session.commitPartOfDraft(over: 200_000)
            }
        }
        #expect((5...20).contains(session.version - before))
        #expect(table.count == 100)
        #expect(Checker.faults(in: session) == [])
        withExtendedLifetime(draft) {}
    }
}
