import SwiftData
import TestSupport
import Testing

/// The models that most tests share: one-to-many with a cascade, many-to-many, one-to-one and one-way.
enum Library {
    enum Genre: String, Codable, CaseIterable { case novel, poetry }

    enum Binding: Codable, CaseIterable { case cloth, paper }

    @Model final class Shelf {
        var name: String
        @Relationship(deleteRule: .cascade) var books: [Book] = []
        var favourite: Tag?

        init(_ name: String) { self.name = name }
    }

    @Model final class Book {
        #Index<Book>([\.pages], [\.price], [\.genre, \.pages])
        var title: String
        var pages = 0
        var rating: Double?
        var note: String?
        var price: Decimal = 0
        var isRead = false
        var genre = Genre.novel
        var binding = Binding.paper
        var shelf: Shelf?
        @Relationship(inverse: \Tag.books) var tags: [Tag] = []
        @Relationship(deleteRule: .cascade) var cover: Cover?

        var isLong: Bool { pages > 5 }

        init(_ title: String) { self.title = title }
    }

    @Model final class Tag {
        var name: String
        var books: [Book]?

        init(_ name: String) { self.name = name }
    }

    @Model final class Cover {
        var book: Book?

        init() {}
    }
}

typealias Shelf = Library.Shelf
typealias Book = Library.Book

extension ModelContext {
    /// A context on a new store in memory.
    static func fresh(_ types: any PersistentModel.Type...) throws -> ModelContext {
        let configuration = ModelConfiguration(isStoredInMemoryOnly: true)
        return ModelContext(
            try ModelContainer(for: types.isEmpty ? [Shelf.self] : types, configurations: configuration))
    }

    /// Another context on the same stores.
    var sibling: ModelContext { ModelContext(container) }

    func all<T: PersistentModel>(_ type: T.Type) throws -> [T] { try fetch(FetchDescriptor<T>()) }

    @discardableResult func saved<T: PersistentModel>(_ model: T) throws -> T {
        insert(model)
        try save()
        return model
    }
}

/// The message of what `body` throws, or nothing.
func failure(_ body: () throws -> Any) -> String {
    do { _ = try body() } catch { return "\(error)" }
    return ""
}

/// Saves on another thread, which moves no context of this one on.
func saveElsewhere(
    in container: ModelContainer, _ change: @escaping @Sendable (ModelContext) throws -> Void
) {
    let done = DispatchSemaphore(value: 0)
    Thread {
        let context = ModelContext(container)
        #expect(throws: Never.self) { try context.transaction { try change(context) } }
        done.signal()
    }.start()
    done.wait()
}
