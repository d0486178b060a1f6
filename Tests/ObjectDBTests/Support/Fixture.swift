import ObjectDB
import ObjectDBCore
import TestSupport
import Testing

// All tests share one executable, so models must be nested or private: a bare `Realm()` finds every top-level one.

/// A database file of a test's own. Keep it alive for as long as its Realms are used.
final class Fixture: Sendable {
    let directory: TemporaryDirectory
    let configuration: Realm.Configuration

    init(_ types: ObjectBase.Type...) throws {
        directory = try TemporaryDirectory()
        configuration = Realm.Configuration(fileURL: directory.file(), objectTypes: types)
    }

    var url: URL { directory.file() }

    func open() throws -> Realm { try Realm(configuration: configuration) }

    func faults() throws -> [String] { try ObjectDBTests.faults(at: url) }
}

/// The engine's own view of a file.
func openSession(at url: URL) throws -> Session {
    try Session(database: Database.open(.file(path: url.path), creating: false))
}

/// What `objectdb check` would find in a file, which includes the invariants of its trees.
func faults(at url: URL) throws -> [String] { Checker.faults(in: try openSession(at: url)) }

/// A new, empty Realm in memory.
func makeRealm(_ types: ObjectBase.Type...) throws -> Realm {
    try Realm(configuration: Realm.Configuration(inMemoryIdentifier: UUID().uuidString, objectTypes: types))
}

/// Expects `body` to throw a Realm error with the code, and with each of `words` in its message.
func expectError<Result>(
    _ code: Realm.Error.Code, mentioning words: String..., sourceLocation: SourceLocation = #_sourceLocation,
    _ body: () throws -> Result
) {
    guard let error = #expect(throws: Realm.Error.self, sourceLocation: sourceLocation, performing: body) else {
        return
    }
    #expect(error.code == code, "\(error)", sourceLocation: sourceLocation)
    for word in words { #expect(error.description.contains(word), sourceLocation: sourceLocation) }
}
