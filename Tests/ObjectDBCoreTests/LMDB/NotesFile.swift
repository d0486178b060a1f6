import Foundation
import ObjectDBCore
import TestSupport
import Testing

/// A database file of one class, `Item`, with a number for a key and a text.
final class NotesFile: Sendable {
    static let model = Model.items(
        0, ["id": ColumnType(.int), "text": ColumnType(.string)], indexes: [Entity.Index(["id"], kind: .primaryKey)])

    let directory: TemporaryDirectory

    /// With no rows, no file is made.
    init(rows: Int = 0, length: Int = 10) throws {
        directory = try TemporaryDirectory()
        if rows > 0 { try open().addNotes(rows, length: length) }
        unlink(path + "-lock")
    }

    var path: String { directory.file().path }

    var bytes: Data {
        get throws { try Data(contentsOf: directory.file()) }
    }

    func open() throws -> Session { try Self.open(path) }

    static func open(_ path: String, maximumSize: Int? = nil) throws -> Session {
        let database = try Database.open(.file(path: path), creating: true, maximumSize: maximumSize)
        let session = try Session(database: database)
        try session.open(model)
        return session
    }

    /// Expects opening to fail and to leave the directory as it was.
    func expectRefusal(_ kind: DatabaseError.Kind, _ words: String, at location: SourceLocation = #_sourceLocation)
        throws
    {
        let before = (try directory.contents(), try? bytes)
        expectFailure(kind, words, at: location) { try open() }
        #expect(try directory.contents() == before.0, sourceLocation: location)
        #expect((try? bytes) == before.1, sourceLocation: location)
    }
}

extension Session {
    var notes: Table { table(named: "Item")! }

    /// Adds rows in a write of their own.
    func addNotes(_ count: Int, length: Int = 10) throws {
        try write { try insertNotes(count, length: length) }
    }

    func insertNotes(_ count: Int, length: Int) throws {
        let text = Value.string(String(repeating: "n", count: length))
        for _ in 0..<count { _ = try notes.insert([.int(Int64(notes.count)), text]) }
    }
}

func expectFailure<Result>(
    _ kind: DatabaseError.Kind, _ words: String, at location: SourceLocation = #_sourceLocation,
    _ body: () throws -> Result
) {
    guard let error = #expect(throws: DatabaseError.self, sourceLocation: location, performing: body) else { return }
    #expect(error.kind == kind && error.message.contains(words), "\(error)", sourceLocation: location)
}
