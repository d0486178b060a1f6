import ObjectDB
import TestSupport
import Testing

/// One file, opened by one release of an app after another. Each call closes the file again.
struct Releases {
    private let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    var url: URL { directory.file() }

    func configuration(_ version: UInt64, _ types: [ObjectBase.Type], _ block: MigrationBlock? = nil)
        -> Realm.Configuration
    {
        Realm.Configuration(fileURL: url, schemaVersion: version, migrationBlock: block, objectTypes: types)
    }

    func write(_ version: UInt64, _ types: [ObjectBase.Type], _ body: (Realm) throws -> Void) throws {
        let realm = try Realm(configuration: configuration(version, types))
        try realm.write { try body(realm) }
    }

    /// Starts the file at version 0 with objects of one class.
    func start(with type: Object.Type, _ values: [[Any]]) throws {
        try write(0, [type]) { realm in
            for value in values { realm.create(type, value: value) }
        }
    }

    func open(_ version: UInt64, _ types: [ObjectBase.Type], _ block: (@Sendable (Migration) -> Void)? = nil) throws
        -> Realm
    {
        try Realm(configuration: configuration(version, types) { migration, _ in block?(migration) })
    }

    /// The message with which a migration to version 1 fails. It checks that the file is left as it was.
    func failure(
        _ types: [ObjectBase.Type], code: Realm.Error.Code = .migrationRefused,
        sourceLocation: SourceLocation = #_sourceLocation,
        _ block: (@Sendable (Migration) -> Void)? = nil
    ) throws -> String {
        let before = try Data(contentsOf: url)
        let error = #expect(throws: Realm.Error.self, sourceLocation: sourceLocation) { _ = try open(1, types, block) }
        #expect(error?.code == code, sourceLocation: sourceLocation)
        #expect(try Data(contentsOf: url) == before, sourceLocation: sourceLocation)
        return error?.localizedDescription ?? ""
    }
}
