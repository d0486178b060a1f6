import RealmSwift
import TestSupport
import Testing

/// Runs the real program, a launch for each command.
@Suite final class FoldersTests {
    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    func launch(_ words: [String]) async throws -> Command {
        try await Command.run(product: "folders", ["--file", directory.file().path] + words)
    }

    @discardableResult
    func folders(_ lines: String...) async throws -> [String] {
        var output = ""
        for line in lines {
            let command = try await launch(line.components(separatedBy: " "))
            try #require(command.status == 0, "\(line): \(command.errors)")
            output = command.output
        }
        return output.split(separator: "\n").map(String.init)
    }

    func counts() throws -> [Int] {
        let realm = try Realm(
            configuration: Realm.Configuration(
                fileURL: directory.file(), readOnly: true, schemaVersion: 5, objectTypes: []))
        return ["Folder", "Item", "Memo"].map { realm.dynamicObjects($0).count }
    }

    @Test func listsSortedAndFiltered() async throws {
        #expect(try await folders("list") == ["No folders."])
        try await folders("add Work", "add Home", "add Hobby", "favorite Work", "favorite Home", "favorite Home --off")
        #expect(try await folders("list") == ["Hobby (About Hobby)", "Home (About Home)", "Work ★ (About Work)"])
        #expect(try await folders("list --favorites") == ["Work ★ (About Work)"])
        #expect(try await folders("rename Home -- Hut", "list --containing hU") == ["Hut (About Hut)"])
    }

    @Test func searchesMemosAndItemsBestFirst() async throws {
        try await folders(
            "add A", "memo A Café-hopping", "add-item A find-a-good-cafe", "add-item A cafeteria", "add-item A tea")
        #expect(try await folders("search CAF*") == ["A, memo: Café-hopping", "A: cafeteria", "A: find-a-good-cafe"])
        #expect(try await folders("search \"coffee") == ["Nothing found."])
    }

    @Test func keepsMemosAndOrderedItems() async throws {
        try await folders("add A", "memo A one", "memo A two", "add-item A x", "add-item A y", "move-item A 2 1")
        #expect(try await folders("list") == ["A (About A)", "  memo: two", "  1. y", "  2. x"])
        try await folders("clear-memo A")
        #expect(try counts() == [1, 2, 0])
    }

    @Test func deletingAFolderTakesItsMemoAndMovesOrDeletesItsItems() async throws {
        try await folders("add A", "add B", "memo A note", "add-item A x", "add-item B y", "delete A --move-to B")
        #expect(try await folders("list") == ["B (About B)", "  1. y", "  2. x"])
        #expect(try counts() == [1, 2, 0])
        try await folders("delete B")
        #expect(try counts() == [0, 0, 0])
    }

    @Test func mistakesAreExplainedAndChangeNothing() async throws {
        let before = try await folders("add A", "add B", "add-item A x", "list")
        let mistakes: [([String], Int32, String)] = [
            (["add", "A"], 1, "already a folder called 'A'"), (["rename", "B", "A"], 1, "already"),
            (["add", " "], 1, "needs a name"), (["memo", "C", "x"], 1, "no folder called 'C'"),
            (["move-item", "A", "1", "2"], 1, "no item 2"), (["delete", "A", "--move-to", "C"], 1, "'C'"),
            (["delete", "A", "--move-to", "A"], 1, "being deleted"), (["move-item", "A", "x", "1"], 2, "a number"),
            (["delete", "A", "--moveto", "B"], 2, "'--moveto'"), (["frob"], 2, "Unknown command"), ([], 2, "COMMAND"),
        ]
        for (words, status, message) in mistakes {
            let command = try await launch(words)
            #expect(command.status == status && command.errors.contains(message), "\(words): \(command.errors)")
        }
        #expect(try await folders("list") == before)
    }

    @Test func aForeignFileIsRefused() async throws {
        try Data("not a database".utf8).write(to: directory.file())
        let command = try await launch(["list"])
        #expect(command.status == 1 && command.errors.contains(directory.file().lastPathComponent))
    }

    @Test func theDefaultFileFollowsXDG() async throws {
        let command = try await Command.run(
            product: "folders", ["add", "A"], environment: ["XDG_DATA_HOME": directory.file("data").path])
        #expect(command.status == 0)
        #expect(try schemaVersionAtURL(directory.file("data/folders/default.realm")) == 5)
    }

    @Test func helpCreatesNoFile() async throws {
        #expect(try await folders("--help").first == "Usage: folders [--file FILE] COMMAND")
        #expect(try directory.contents().isEmpty)
    }

    @Test func theDemoUpgradesAVersion0File() async throws {
        let demo = try await Command.run(product: "folders", ["demo"])
        #expect(demo.status == 0, "\(demo.errors)")
        #expect(demo.output.contains("schema version 0") && demo.output.contains("to version 5"))
        #expect(demo.output.contains("Ideas ★ (About Ideas)\n  1. Learn Swift\n  2. Lisbon\n  3. Kyoto\n"))
    }
}
