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
        #expect(try await tool("query", path, "Dog", "--limit=", "1", status: 2).contains("--limit"))
        #expect(try await tool("import", path, "/dev/null", status: 1).contains("pass --class"))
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

    @Test(arguments: [">&-", ">/dev/full"]) func outputThatCannotBeWrittenIsAFailure(redirection: String) async throws {
        let program = Command.buildDirectory.appending(path: "objectdb").path
        let outcome = try await Command.run(["sh", "-c", #""$0" export "$1" "# + redirection, program, path])
        #expect(outcome.status == 1 && outcome.errors.contains("Cannot write the output"))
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
        // A backup has a UUID of its own.
        let uuid = /"uuid":"[0-9A-F-]{36}"/
        let original = try await tool("export", path).replacing(uuid, with: "", maxReplacements: 1)
        #expect(try await tool("export", path + ".copy").replacing(uuid, with: "", maxReplacements: 1) == original)
    }

    @Test func compactingFollowsASymbolicLink() async throws {
        try #require(symlink(path, path + ".link") == 0)
        let before = fileSize(path)
        let report = try await tool("compact", path + ".link")
        #expect(report == "Compacted from \(before) to \(fileSize(path)) bytes.\n")
    }

    @Test func aTableCutsLongCellsAndLinesUpWideCharacters() async throws {
        let fitting = String(repeating: "x", count: 80)
        try add([4: fitting, 5: fitting + "x", 6: "🇩🇪犬"])
        let lines = try await tool("query", path, "Dog", "id > 3").split(separator: "\n").dropFirst()
        let names = [fitting, fitting.dropLast() + "…", "🇩🇪犬" + String(repeating: " ", count: 76)]
        #expect(lines.map(String.init) == zip(4..., names).map { "\($0)   \($1)  null" })
    }

    @Test func csvForATerminalSpellsOutControlCharacters() async throws {
        let terminal = try Terminal()
        try terminal.run(["query", path, "Dog", "id == 3", "--format", "csv"])
        #expect(try await terminal.text() == "id,name,friend\r\n3,\"\\u{1B}[2Jx\\u{009B}\",\r\n")
    }

    @Test func longWorkShowsABarOnATerminalAndTakesItAway() async throws {
        let realm = try open()
        let name = String(repeating: "x", count: 1000)
        try realm.write { for id in 4...300 { realm.create(Dog.self, value: [id, name]) } }
        let (terminal, output) = (try Terminal(), Pipe())
        try terminal.run(["export", path], output: output)
        // A full pipe holds the export up for as long as it takes to count as long work.
        try await onNewThread {
            _ = output.fileHandleForReading.readData(ofLength: 1)
            usleep(350_000)
            _ = output.fileHandleForReading.readDataToEndOfFile()
        }
        let drawings = try await terminal.text().split(separator: "\r")
        try #require(drawings.count >= 2)
        #expect(drawings.dropLast().allSatisfy { $0.wholeMatch(of: /Exporting \[#*\.*\] \d+%/) != nil })
        #expect(drawings.last == String(repeating: " ", count: drawings[drawings.count - 2].count)[...])
    }
}
