import SwiftData
import TestSupport
import Testing

@Suite(.timeLimit(.minutes(10))) struct ModelObservationTests {
    @ModelActor actor Librarian {
        func rename(_ id: PersistentIdentifier, to title: String) throws {
            self[id, as: Book.self]?.title = title
            try modelContext.save()
        }
    }

    actor Cataloguer: ModelActor {
        nonisolated let modelContainer: ModelContainer
        nonisolated let modelExecutor: any ModelExecutor

        init(_ container: ModelContainer) {
            modelContainer = container
            modelExecutor = DefaultSerialModelExecutor(modelContext: ModelContext(container))
        }

        func add(_ title: String) {
            modelContext.autosaveEnabled = true
            modelContext.insert(Book(title))
        }
    }

    private func track(_ read: () -> Any) -> Recorder<Bool> {
        let fired = Recorder<Bool>()
        _ = withObservationTracking(read) { fired.add(true) }
        return fired
    }

    private func wait(isolation: isolated (any Actor)? = #isolation, until isDone: () throws -> Bool) async throws {
        while try !isDone() { try await Task.sleep(for: .milliseconds(2)) }
    }

    @Test func aLocalEditFiresForItsPropertyAndItsInverse() throws {
        let (shelf, book) = (Shelf("s"), try ModelContext.fresh().saved(Book("a")))
        let (title, pages, books) = (track { book.title }, track { book.pages }, track { shelf.books })
        (book.title, book.shelf) = ("b", shelf)
        #expect([title, pages, books].map(\.values.count) == [1, 0, 1])
    }

    @MainActor @Test(arguments: [true, false]) func anotherContextsSaveFires(isMain: Bool) async throws {
        let container = try ModelContext.fresh().container
        let context = isMain ? container.mainContext : ModelContext(container)
        let book = try context.saved(Book("a"))
        let (title, pages) = (track { book.title }, track { book.pages })
        try await Librarian(modelContainer: container).rename(book.id, to: "b")
        try await wait { !title.values.isEmpty }
        #expect(book.title == "b" && pages.values.isEmpty)
    }

    @Test func aDeleteFiresForTheLinksOnBothSides() throws {
        let (context, shelf, book) = (try ModelContext.fresh(), Shelf("s"), Book("a"))
        book.shelf = shelf
        try context.saved(shelf)
        let (books, owner) = (track { shelf.books }, track { book.shelf as Any })
        context.delete(book)
        #expect(books.values == [true])
        try context.save()
        #expect(owner.values == [true] && book.shelf == nil)
    }

    @Test func aSaveFiresForALinkThatOnlyTheEngineKnewOf() async throws {
        let context = try ModelContext.fresh()
        let (shelf, tag, other) = (try context.saved(Shelf("s")), try context.saved(Library.Tag("t")), context.sibling)
        context.delete(tag)
        let linked = track { shelf.favourite as Any }
        try other.all(Shelf.self)[0].favourite = other.all(Library.Tag.self)[0]
        try other.save()
        try await wait { !linked.values.isEmpty }
        let unlinked = track { shelf.favourite as Any }
        try context.save()
        try await wait { !unlinked.values.isEmpty }
        #expect(shelf.favourite == nil)
    }

    @Test func anotherProcessesSaveFires() async throws {
        let directory = try TemporaryDirectory()
        let url = directory.file()
        let context = ModelContext(try ModelContainer(for: Book.self, configurations: .init(url: url)))
        let book = try context.saved(Book("a"))
        let title = track { book.title }
        await #expect(processExitsWith: .success) { [url = url as URL] in
            let context = ModelContext(try ModelContainer(for: Book.self, configurations: .init(url: url)))
            try context.transaction { try context.all(Book.self)[0].title = "b" }
        }
        try await wait { !title.values.isEmpty }
        #expect(book.title == "b")
        withExtendedLifetime(directory) {}
    }

    @MainActor @Test func theMainContextAutosaves() async throws {
        let other = try ModelContext.fresh()
        other.container.mainContext.insert(Book("a"))
        try await wait { try !other.all(Book.self).isEmpty }
        #expect(!other.autosaveEnabled && !other.container.mainContext.hasChanges)
    }

    @MainActor @Test func aLiveQueryFollowsEditsAndSaves() async throws {
        let context = try ModelContext.fresh()
        let query = LiveQuery(FetchDescriptor<Book>(sortBy: [.init(\.title)]), in: context)
        var changes = query.changes().makeAsyncIterator()
        #expect(await changes.next(isolation: #isolation) == [])
        let fired = track { query.results }
        context.insert(Book("b"))
        #expect(await changes.next(isolation: #isolation)?.map(\.title) == ["b"] && fired.values == [true])
        await Cataloguer(context.container).add("a")
        #expect(await changes.next(isolation: #isolation)?.map(\.title) == ["a", "b"])
    }
}
