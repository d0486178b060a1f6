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
}
