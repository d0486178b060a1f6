import ObjectDB
import TestSupport
import Testing

struct DamageTests {
    final class Cat: Object {
        @Persisted var name: String
    }

    final class Dog: Object {
        @Persisted var name: String
    }

    private let directory: TemporaryDirectory
    private var path: String { directory.file().path }

    /// There are enough dogs for their names to have pages of their own.
    init() throws {
        directory = try TemporaryDirectory()
        let configuration = Realm.Configuration(fileURL: directory.file(), objectTypes: [Cat.self, Dog.self])
        let realm = try Realm(configuration: configuration)
        try realm.write {
            realm.create(Cat.self, value: ["Tom"])
            for number in 0..<1000 { realm.create(Dog.self, value: ["Rex, dog number \(number)"]) }
        }
    }

    private func damage(_ change: (inout Data, Range<Int>) -> Void) throws {
        var bytes = try Data(contentsOf: directory.file())
        change(&bytes, try #require(bytes.firstRange(of: Data("Rex, dog number 0".utf8))))
        try bytes.write(to: directory.file())
    }

    @Test func aChangedValueIsReportedAndNotCopied() async throws {
        try damage { $0[$1.lowerBound] = UInt8(ascii: "T") }
        let report = try await tool("check", path, status: 1)
        #expect(report == "objectdb: '\(path)' is damaged:\n- Some data of 'Dog.name' fails its checksum.\n")
        for errors in [
            try await tool("backup", path, path + ".copy", status: 1), try await tool("compact", path, status: 1),
            try await tool("stat", path, status: 1),
        ] {
            #expect(errors.contains("'\(path)' is damaged") && errors.contains("fails its checksum"))
        }
        #expect(try directory.contents() == ["test.realm", "test.realm-lock"])
    }

    @Test func anExportOfAChangedValueFailsButCanBeRestored() async throws {
        try damage { $0[$1.lowerBound] = UInt8(ascii: "T") }
        let export = try await Command.run(product: "objectdb", ["export", path])
        #expect(export.status == 1 && export.errors.contains(path) && export.errors.contains("'Dog.name'"))
        try Data(export.output.utf8).write(to: directory.file("dump"))
        #expect(try await tool("import", path + ".new", directory.file("dump").path) == "Imported 1001 objects.\n")
    }

    @Test func dataThatCannotBeDecodedEndsNoCommandWithASignal() async throws {
        // The offsets of the names lie just before them.
        try damage { $0[$1.lowerBound - 400..<$1.lowerBound - 390] = Data(repeating: 0xff, count: 10) }
        #expect(try await tool("query", path, "Dog", status: 1).contains("'\(path)' ended in a crash"))
        #expect(try await tool("query", path, "Cat") == "name\nTom\n")
        let export = try await Command.run(product: "objectdb", ["export", path])
        #expect(export.status == 1 && export.errors.contains(path))
        #expect(export.output.contains("Tom") && export.output.hasSuffix("\"}}\n"))
    }
}
