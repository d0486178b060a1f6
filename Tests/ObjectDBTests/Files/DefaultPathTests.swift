import TestSupport
import Testing

@Suite struct DefaultPathTests {
    /// Adds an object through each API, and prints how many each then has. Given a path, it first moves that file over
    /// its own executable.
    static let source = """
        import ObjectDB
        import ObjectDBModels

        final class Note: Object { @Persisted var number = 1 }
        @Model final class Card {
            var number = 1
            init() {}
        }
        if CommandLine.arguments.count > 1 { rename(CommandLine.arguments[1], CommandLine.arguments[0]) }
        let realm = try Realm()
        try realm.write { realm.add(Note()) }
        let context = ModelContext(try ModelContainer(for: Card.self))
        context.insert(Card())
        try context.save()
        print(realm.objects(Note.self).count, try context.fetchCount(FetchDescriptor<Card>()))
        """

    @Test func aProgramFindsItsDataAfterAnUpgrade() async throws {
        let directory = try TemporaryDirectory()
        _ = try await directory.build("notes-1", source: Self.source)

        /// What the script prints, and then the directories that it left.
        func run(_ script: String) async throws -> [Substring] {
            let setup = "cd $(mktemp -d -p $0); export XDG_DATA_HOME=$PWD/data; ln ../notes-1 .; ln notes-1 notes-2"
            return try await Command.run(["sh", "-c", "\(setup); \(script); ls data", directory.url.path]).output
                .split(separator: "\n")
        }

        let repointed = try await run("ln -s notes-1 notes; ./notes; ln -sf notes-2 notes; ./notes")
        #expect(repointed == ["1 1", "2 2", "notes"])
        let replacedWhileRunning = try await run("cp notes-1 notes; ./notes notes-2; ./notes")
        #expect(replacedWhileRunning == ["1 1", "2 2", "notes"])
        let namedAfterExecutable = try await run(
            "./notes-1; ln -s notes-1 notes; ./notes; ln -sf notes-2 notes; ./notes")
        #expect(namedAfterExecutable == ["1 1", "2 2", "3 3", "notes-1"])
        let underOtherNames = try await run("ln -s notes-1 notes; ln -s notes-1 n; ./notes; ./n; ./notes-1")
        #expect(underOtherNames == ["1 1", "2 2", "3 3", "notes"])
    }
}
