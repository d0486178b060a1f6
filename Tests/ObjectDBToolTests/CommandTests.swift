import ObjectDB
import TestSupport
import Testing

struct CommandTests {
    final class Dog: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(indexed: true) var name: String
        @Persisted var friend: Dog?
    }

    private let directory: TemporaryDirectory
    private var path: String { directory.file().path }

    init() throws {
        directory = try TemporaryDirectory()
        try add([1: "Rex", 2: "=1+1", 3: "\u{1b}[2Jx\u{9b}"])
    }

    private func open() throws -> Realm {
        try Realm(configuration: Realm.Configuration(fileURL: directory.file(), objectTypes: [Dog.self]))
    }

    private func add(_ dogs: KeyValuePairs<Int, String>) throws {
        let realm = try open()
        try realm.write { for (id, name) in dogs { realm.create(Dog.self, value: [id, name]) } }
    }

    @Test func mistakesHaveConventionalStatuses() async throws {
        #expect(try await tool("--help").contains("compact FILE"))
        #expect(try await tool("query", "-h").contains("--watch"))
        #expect(try await tool("query", path, "Dog", "--limit", "-1", status: 2).contains("--limit"))
        #expect(try await tool("stat", status: 2).contains("Usage: objectdb stat FILE"))
        #expect(try await tool("query", path, "Cat", status: 1).contains("Its classes are: Dog"))
        #expect(try await tool("query", path, "Dog", "age > 1", status: 1).contains("age"))
    }

    @Test func readingChangesAndCreatesNothing() async throws {
        let before = try Data(contentsOf: directory.file())
        for command in ["schema", "stat", "export", "check"] {
            try await tool(command, path)
            #expect(try await tool(command, path + "-missing", status: 1).contains("no such file"))
        }
        #expect(try Data(contentsOf: directory.file()) == before)
        #expect(try directory.contents() == ["test.realm", "test.realm-lock"])
    }

    @Test func schemaAndStatDescribeTheFile() async throws {
        let schema =
            "Schema version: 0\n\nDog\n  id      Int     primary key\n  name    String  indexed\n  friend  Dog?\n"
        #expect(try await tool("schema", path) == schema)
        let old = try open()
        old.autorefresh = false
        try Data("id,name\n4,Bo\n".utf8).write(to: directory.file("data"))
        try await tool("import", path, directory.file("data").path, "--class", "Dog")
        let text = try await tool("stat", path)
        #expect(text.contains("process \(getpid()), 1 commit behind") && text.contains("Dog    4"))
        #expect(old.objects(Dog.self).count == 3)
    }

    @Test func queriesPrintNothingThatATerminalOrASpreadsheetObeys() async throws {
        #expect(
            try await tool("query", path, "Dog", "--sort", "id:desc", "--limit=2")
                == "id  name                friend\n3   \\u{1B}[2Jx\\u{009B}  null\n2   =1+1                null\n")
        #expect(
            try await tool("query", path, "Dog", "id < 3", "--format", "csv") == "id,name,friend\n1,Rex,\n2,'=1+1,\n")
        #expect(
            try await tool("query", path, "Dog", "id == 3", "--format", "json")
                == "[\n  " + #"{"id":3,"name":"\u001b[2Jx\u009b","friend":null}"# + "\n]\n")
        #expect(try await tool("query", path, "Dog", "id > 1", "--count") == "2\n")
        #expect(try await tool("query", path, "Dog", "name != 'Rex'", "--explain").contains("Scan Dog"))
    }

    @Test func watchingPrintsEachNewAnswer() async throws {
        let output = directory.file("output")
        try Data().write(to: output)
        let watcher = Process()
        watcher.executableURL = Command.buildDirectory.appending(path: "objectdb")
        watcher.arguments = ["query", path, "Dog", "--count", "--watch"]
        watcher.standardOutput = try FileHandle(forWritingTo: output)
        try watcher.run()
        defer { kill(watcher.processIdentifier, SIGKILL) }
        func expectOutput(_ text: String) async throws {
            for _ in 0..<3000 where fileSize(output.path) < text.count { try await Task.sleep(for: .milliseconds(10)) }
            #expect(try String(contentsOf: output, encoding: .utf8) == text)
        }
        try await expectOutput("3\n")
        try add([4: "Bo"])
        try await expectOutput("3\n4\n")
    }

    @Test func compactingNeedsTheFileToItselfAndBackingUpDoesNot() async throws {
        do {
            let realm = try open()
            #expect(try await tool("compact", path, status: 1).contains("it is open"))
            try await tool("backup", path, path + ".copy")
            withExtendedLifetime(realm) {}
        }
        let before = fileSize(path)
        try await tool("compact", path)
        #expect(fileSize(path) < before)
        #expect(try await tool("export", path) == tool("export", path + ".copy"))
    }

    @Test func aChangedValueIsReportedAndNotCopied() async throws {
        var bytes = try Data(contentsOf: directory.file())
        while let name = bytes.firstRange(of: Data("Rex".utf8)) { bytes[name] = Data("Tex".utf8) }
        try bytes.write(to: directory.file())
        #expect(try await tool("check", path, status: 1).contains("fails its checksum"))
        #expect(try await tool("backup", path, path + ".copy", status: 1).contains("fails its checksum"))
        #expect(try await tool("compact", path, status: 1).contains("fails its checksum"))
        #expect(try directory.contents() == ["test.realm", "test.realm-lock"])
    }
}
