import SwiftData
import TestSupport
import Testing

@Suite struct ModelsToolTests {
    func open(_ url: URL) throws -> ModelContext {
        ModelContext(try ModelContainer(for: Shelf.self, configurations: ModelConfiguration(url: url)))
    }

    @Test func aStoreSurvivesTheToolsExportAndImport() async throws {
        let directory = try TemporaryDirectory()
        let (original, dump, restored) = (directory.file("a"), directory.file("dump"), directory.file("b"))
        let (shelf, book) = (Shelf("hall"), Book("Emma"))
        (book.binding, book.price, shelf.books) = (.cloth, 12.5, [book])
        try open(original).saved(shelf)

        let export = try await Command.run(product: "objectdb", ["export", original.path])
        try Data(export.output.utf8).write(to: dump)
        for arguments in [["import", restored.path, dump.path], ["check", restored.path]] {
            let command = try await Command.run(product: "objectdb", arguments)
            #expect(command.status == 0, "\(command.errors)")
        }
        let context = try open(restored)
        let copy = try #require(try context.all(Book.self).first)
        #expect(copy.binding == .cloth && copy.price == 12.5 && copy.shelf?.name == "hall")
        #expect(copy.persistentModelID == book.persistentModelID)
        withExtendedLifetime((directory, context)) {}
    }

    @Test func aRestoredStoreCanBeOpenedReadOnly() async throws {
        let directory = try TemporaryDirectory()
        let (original, dump, restored) = (directory.file("a"), directory.file("dump"), directory.file("b"))
        try open(original).saved(Shelf("hall"))
        try await Data(Command.run(product: "objectdb", ["export", original.path]).output.utf8).write(to: dump)
        _ = try await Command.run(product: "objectdb", ["import", restored.path, dump.path])
        let configuration = ModelConfiguration(url: restored, allowsSave: false)
        let context = ModelContext(try ModelContainer(for: Shelf.self, configurations: configuration))
        #expect(try context.all(Shelf.self).map(\.name) == ["hall"])
        withExtendedLifetime(directory) {}
    }

    @Test func anImportedValueThatTheModelCannotReadIsRefusedAtTheNextOpen() async throws {
        let directory = try TemporaryDirectory()
        let (store, data) = (directory.file(), directory.file("data"))
        _ = try open(store)
        let book =
            #"{"title": "a", "pages": 1, "price": 2, "isRead": true, "genre": "opera", "binding": {"cloth": {}}}"#
        try Data(book.utf8).write(to: data)
        #expect(
            try await Command.run(product: "objectdb", ["import", store.path, data.path, "--class", "Book"]).status == 0
        )
        #expect(failure { try open(store) }.contains(#"Cannot read "opera" from 'Book.genre'"#))
        withExtendedLifetime(directory) {}
    }

    @Test func loadingOneSideOfARelationshipSetsTheOther() async throws {
        let directory = try TemporaryDirectory()
        let (store, data) = (directory.file(), directory.file("data"))
        func run(_ arguments: String...) async throws -> Command { try await .run(product: "objectdb", arguments) }
        func load(_ text: String, into name: String) async throws -> Command {
            try Data(text.utf8).write(to: data)
            return try await run("import", store.path, data.path, "--class", name, "--update")
        }
        func shelves() throws -> [String] {
            let context = try open(store)
            return try context.all(Shelf.self).map { "\($0.name): \($0.books.map(\.title))" }
                + context.all(Book.self).map { "\($0.title) on \($0.shelf?.name ?? "none")" }
        }
        _ = try open(store)
        let book = #"""
            {"title": "Emma", "pages": 1, "price": 2, "isRead": true, "genre": "novel", "binding": {"cloth": {}},
             "shelf": {"name": "hall"}, "tags": [{"name": "old"}]}
            """#
        #expect(try await load(book, into: "Book").errors == "")
        #expect(try shelves() == [#"hall: ["Emma"]"#, "Emma on hall"])
        #expect(try open(store).all(Library.Tag.self).first?.books?.map(\.binding) == [.cloth])

        let rows = try await run("query", store.path, "Book", "--format", "csv").output.split(separator: "\n")
        let key = rows[1].prefix { $0 != "," }
        let twice = try await load(#"{"name": "attic", "books": ["\#(key)", "\#(key)"]}"#, into: "Shelf")
        #expect(twice.errors.contains("Line 1, field 'books'") && twice.errors.contains("one object twice"))
        #expect(try await load("persistentModelID,name,books\n,attic,\"[\"\"\(key)\"\"]\"", into: "Shelf").errors == "")
        #expect(try shelves() == ["hall: []", #"attic: ["Emma"]"#, "Emma on attic"])
        #expect(try await run("schema", store.path).output.contains("on delete cascade, inverse of shelf"))
        withExtendedLifetime(directory) {}
    }
}
