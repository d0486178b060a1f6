import ObjectDBCore
import Testing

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
}
