import SwiftData
import TestSupport
import Testing

/// When a context's objects move on from one saved state to the next.
@Suite(.timeLimit(.minutes(10))) struct SavedStateTests {
    @ModelActor actor Keeper {
        private var book: Book?

        func make() throws -> Box {
            book = try modelContext.saved(Book("a"))
            return Box(book: book!)
        }

        func pages() -> Int? { book?.pages }

        func save() throws { try modelContext.save() }
    }

    /// `@unchecked Sendable`: it is not safe by the language's rules, which is what is being tested.
    struct Box: @unchecked Sendable {
        let book: Book
    }

    @Test(arguments: ["fetch", "save", "rollback", "another save"]) func objectsHoldStillUntil(event: String) throws {
        let (writer, shelf) = (try ModelContext.fresh(), Shelf("s"))
        shelf.books = [Book("a"), Book("b")]
        try writer.saved(shelf)
        let context = writer.sibling
        let held = try context.all(Shelf.self)[0]
        for _ in 0..<40 {
            saveElsewhere(in: context.container) { other in
                let books = try other.all(Book.self)
                books[0].pages += 1
                books.dropFirst().forEach(other.delete)
            }
        }
        #expect(held.books.map(\.pages) == [0, 0])
        switch event {
        case "fetch": _ = try context.fetchCount(FetchDescriptor<Library.Tag>())
        case "save": try context.save()
        case "rollback": context.rollback()
        default: try writer.saved(Library.Tag("t"))
        }
        #expect(held.books.map(\.pages) == [40])
    }

    @Test func anActorMovesOnBetweenItsTurns() async throws {
        let container = try ModelContext.fresh().container
        let keeper = Keeper(modelContainer: container)
        _ = try await keeper.make()
        saveElsewhere(in: container) { try $0.all(Book.self)[0].pages = 7 }
        #expect(await keeper.pages() == 7)
    }

    @MainActor @Test func aContextMadeOnTheMainActorMovesOnBetweenItsTurns() async throws {
        let context = try ModelContext.fresh()
        let book = try context.saved(Book("a"))
        saveElsewhere(in: context.container) { try $0.all(Book.self)[0].pages = 7 }
        #expect(book.pages == 0)
        while book.pages != 7 { try await Task.sleep(for: .milliseconds(1)) }
    }

    @Test func editsOnOneThreadOutlastSavesOnAnother() async throws {
        let container = try ModelContext.fresh().container
        let keeper = Keeper(modelContainer: container)
        let book = try await keeper.make().book
        let saver = Task.detached { while !Task.isCancelled { try await keeper.save() } }
        for number in 0..<600 {
            book.pages += 1
            if number % 3 == 0 { book.tags.append(Library.Tag("\(number)")) }
            if number % 50 == 0 { usleep(200) }
        }
        saver.cancel()
        try await saver.value
        try await keeper.save()
        let stored = try ModelContext(container).all(Book.self)[0]
        #expect(stored.pages == 600 && stored.tags.map(\.name) == stride(from: 0, to: 600, by: 3).map { "\($0)" })
    }

    @Test func theSameValueIsNoChange() throws {
        let (context, model) = (try ModelContext.fresh(ModelTests.Everything.self), ModelTests.Everything("a"))
        (model.numbers, model.place, model.photo) = (Set(1...50), .init(name: "p", height: 1), Data([1]))
        try context.saved(model)
        let reader = context.sibling
        let twin = try reader.all(ModelTests.Everything.self)[0]
        reader.undoManager = UndoManager()
        (twin.default, twin.names, twin.numbers) = ("a", ["a"], Set((1...50).reversed()))
        (twin.place, twin.photo, twin.url) = (model.place, Data([1]), nil)
        #expect(!reader.hasChanges && reader.undoManager?.canUndo == false)
        twin.float = -0.0
        #expect(reader.hasChanges)
    }

    @Test func theSameLinksAreNoChange() throws {
        let (context, shelf, books) = (try ModelContext.fresh(), Shelf("s"), [Book("a"), Book("b")])
        shelf.books = books
        try context.saved(shelf)
        (shelf.books, books[0].shelf, books[0].cover) = (books, shelf, nil)
        #expect(!context.hasChanges)
    }

    @Test(arguments: [true, false]) func autosaveIsWrittenAtExit(isInTransaction: Bool) async throws {
        let directory = try TemporaryDirectory()
        let url = directory.file()
        let result = await #expect(processExitsWith: .success, observing: [\.standardErrorContent]) {
            [url = url as URL, isInTransaction = isInTransaction as Bool] in
            try await MainActor.run {
                let context = try ModelContainer(for: Book.self, configurations: .init(url: url)).mainContext
                context.insert(Book("a"))
                if isInTransaction { try context.transaction { exit(0) } }
                exit(0)
            }
        }
        let context = ModelContext(try ModelContainer(for: Book.self, configurations: .init(url: url)))
        #expect(try context.all(Book.self).count == (isInTransaction ? 0 : 1))
        #expect(trapMessage(result).contains("changes are lost") == isInTransaction)
        withExtendedLifetime(directory) {}
    }
}
