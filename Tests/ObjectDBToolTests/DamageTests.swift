import ObjectDB
import TestSupport
import Testing

struct DamageTests {
    final class Cat: Object {
        @Persisted var name: String
    }

    final class Dog: Object {
        @Persisted var name: String?
        @Persisted var number: Int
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
            for number in 0..<1000 { realm.create(Dog.self, value: ["Rex, dog number \(number)", number]) }
        }
    }

    private func damage(_ change: (inout Data, Range<Int>) -> Void) throws {
        var bytes = try Data(contentsOf: directory.file())
        change(&bytes, try #require(bytes.firstRange(of: Data("Rex, dog number 0".utf8))))
        try bytes.write(to: directory.file())
    }

    /// Makes the first chunk of names impossible to decode. Its offsets lie just before its text.
    private func damageOffsets() throws {
        try damage { $0[$1.lowerBound - 400..<$1.lowerBound - 390] = Data(repeating: 0xff, count: 10) }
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

    @Test func aQueryStopsBeforeItPrintsADamagedValue() async throws {
        try damageOffsets()
        let query = try await Command.run(product: "objectdb", ["query", path, "Dog", "--format", "csv"])
        #expect(query.status == 1)
        #expect(query.errors.hasPrefix("objectdb: '\(path)' is damaged"))
        #expect(!query.output.contains(",0\n"))
    }

    @Test func recoveringAWholeFileLosesNothing() async throws {
        #expect(try await tool("recover", path, path + ".new") == "Saved 1001 objects. Nothing was lost.\n")
        #expect(try await tool("export", path + ".new") == tool("export", path))
    }

    @Test func recoveringSavesAllThatIsSoundAndListsTheRest() async throws {
        try damageOffsets()
        let new = path + ".new"
        let report = try await tool("recover", path, new)
        #expect(report.hasPrefix("Saved 1001 objects.\n"))
        #expect(report.contains("\n- 'Dog.name' of objects 0 to 495 may be lost.\n"))
        #expect(try await tool("check", new) == "No faults in 1001 objects.\n")
        #expect(try await tool("query", new, "Dog", "name == nil AND number < 496", "--count") == "496\n")
        #expect(try await tool("query", new, "Dog", "name != nil", "--count") == "504\n")
    }

    @Test func recoveringReplacesNoFile() async throws {
        #expect(try await tool("recover", path, path, status: 1).contains("exists already"))
    }

    @Test func anExportFailsButSavesAllThatIsSound() async throws {
        try damageOffsets()
        let export = try await Command.run(product: "objectdb", ["export", path])
        #expect(export.status == 1 && export.errors.contains(path) && export.errors.contains("'Dog.name'"))
        try Data(export.output.utf8).write(to: directory.file("dump"))
        let restored = path + ".new"
        #expect(try await tool("import", restored, directory.file("dump").path) == "Imported 1001 objects.\n")
        #expect(try await tool("query", restored, "Dog", "name != nil AND number >= 496", "--count") == "504\n")
        #expect(try await tool("query", restored, "Dog", "name == nil AND number < 496", "--count") == "496\n")
    }

    @Test func anExportGoesOnPastADamagedPatch() async throws {
        var bytes = try Data(contentsOf: directory.file())
        let name = try #require(bytes.firstRange(of: Data("Rex, dog number 999".utf8)))
        bytes[name.lowerBound - 1] = 0xff
        try bytes.write(to: directory.file())
        let export = try await Command.run(product: "objectdb", ["export", path])
        #expect(export.status == 1 && export.errors.contains("checksum"), "\(export.errors)")
        #expect(export.output.contains("Rex, dog number 991") && export.output.hasSuffix("{\"objects\":993}\n"))
    }

    @Test func anExportGoesOnPastADamagedPageNumber() async throws {
        // A long value has pages of its own. Its entry says so in its flags, and has their number after its key.
        try damage { bytes, name in
            let page = withUnsafeBytes(of: name.lowerBound / Int(getpagesize())) { Data($0) }
            for number in bytes.ranges(of: page) where number.lowerBound > 14 {
                if bytes[..<(number.lowerBound - 10)].suffix(4) == Data([1, 0, 10, 0]) {
                    bytes[number.upperBound - 4] = 1
                }
            }
        }
        let export = try await Command.run(product: "objectdb", ["export", path])
        #expect(export.status == 1 && export.errors.contains("'Dog.name'"), "\(export.errors)")
        #expect(export.output.contains("Rex, dog number 999") && export.output.hasSuffix("{\"objects\":1001}\n"))
    }
}
