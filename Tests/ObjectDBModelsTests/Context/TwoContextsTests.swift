import SwiftData
import TestSupport
import Testing

/// Two contexts edit one store at random. Each must show the saved facts with its own laid over them, on both sides.
@Suite struct TwoContextsTests {
    struct Edge: Hashable {
        let book: String
        let tag: String
    }

    /// Objects by name. A value of false or "" in a context's changes takes the fact away.
    struct Facts: Equatable {
        var objects: [String: Bool] = [:]
        var pages: [String: Int] = [:]
        var shelves: [String: String] = [:]
        var favourites: [String: String] = [:]
        var edges: [Edge: Bool] = [:]

        /// - Parameter isSaved: A save also cascades to the books that others have put on a deleted shelf.
        func applying(_ changes: Facts, isSaved: Bool = false) -> Facts {
            var facts = self
            facts.objects.merge(changes.objects) { $1 }
            facts.pages.merge(changes.pages) { $1 }
            facts.shelves.merge(changes.shelves) { $1 }
            facts.favourites.merge(changes.favourites) { $1 }
            facts.edges.merge(changes.edges) { $1 }
            for (book, shelf) in facts.shelves
            where isSaved && objects[shelf] == true && changes.objects[shelf] == false {
                facts.objects[book] = false
            }
            let alive = facts.objects.filter(\.value)
            return Facts(
                objects: alive, pages: facts.pages.filter { alive[$0.key] != nil },
                shelves: facts.shelves.filter { alive[$0.key] != nil && alive[$0.value] != nil },
                favourites: facts.favourites.filter { alive[$0.key] != nil && alive[$0.value] != nil },
                edges: facts.edges.filter { $0.value && alive[$0.key.book] != nil && alive[$0.key.tag] != nil })
        }
    }

    @Test(arguments: 0..<6 as Range<UInt64>) func eachShowsTheSavedStateAndItsOwnChanges(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let first = try ModelContext.fresh()
        let contexts = [first, first.sibling]
        var (saved, changes) = (Facts(), [Facts(), Facts()])
        var held: [any PersistentModel] = []
        for step in 0..<150 {
            let side = random.int(below: 2)
            let context = contexts[side]
            switch random.int(below: 12) {
            case 0, 1:
                let order = try context.all(Shelf.self).map { ($0, $0.books) }
                try context.save()
                (saved, changes[side]) = (saved.applying(changes[side], isSaved: true), Facts())
                try #require(try read(context.sibling) == saved, "step \(step)")
                #expect(order.allSatisfy { $0.0.books == $0.1 }, "step \(step)")
            case 2 where random.oneIn(3):
                context.rollback()
                changes[side] = Facts()
            case 3: held = random.oneIn(2) ? [] : try held + context.all(Shelf.self) + context.all(Book.self)
            default:
                let shown = saved.applying(changes[side])
                try edit(context, shown: shown, &changes[side], name: "\(step)", &random)
            }
            for side in [0, 1] where random.oneIn(2) {
                try #require(try read(contexts[side]) == saved.applying(changes[side]), "step \(step)")
            }
        }
    }

    private func edit(
        _ context: ModelContext, shown: Facts, _ changes: inout Facts, name: String, _ random: inout SeededRandom
    )
        throws
    {
        let shelf = try context.all(Shelf.self).randomElement(using: &random)
        let book = try context.all(Book.self).randomElement(using: &random)
        let tag = try context.all(Library.Tag.self).randomElement(using: &random)
        switch (random.int(below: 16), shelf, book, tag) {
        case (0, _, _, _), (_, nil, _, _):
            context.insert(Shelf("s" + name))
            changes.objects["s" + name] = true
        case (1, _, _, _), (_, _, _, nil):
            context.insert(Library.Tag("t" + name))
            changes.objects["t" + name] = true
        case (2, _, let book?, _):
            book.pages += 1
            changes.pages[book.title] = book.pages
        case (3...5, let shelf?, let book?, _) where book.shelf !== shelf:
            if random.oneIn(2) {
                book.shelf = shelf
            } else {
                shelf.books.insert(book, at: random.int(below: shelf.books.count + 1))
            }
            changes.shelves[book.title] = shelf.name
        case (6, let shelf?, _, _) where !shelf.books.isEmpty:
            shelf.books.shuffle(using: &random)
            changes.shelves[shelf.books.removeLast().title] = ""
        case (7...9, _, let book?, let tag?):
            let isLinked = book.tags.contains(tag)
            if isLinked { tag.books?.removeAll { $0 === book } } else { book.tags.append(tag) }
            changes.edges[Edge(book: book.title, tag: tag.name)] = !isLinked
        case (10, let shelf?, _, let tag?) where shelf.favourite !== tag:
            shelf.favourite = tag
            changes.favourites[shelf.name] = tag.name
        case (11, let shelf?, _, _) where random.oneIn(2):
            context.delete(shelf)
            for (book, home) in shown.shelves where home == shelf.name { changes.objects[book] = false }
            changes.objects[shelf.name] = false
        case (12, _, let book?, _):
            let title = book.title
            if random.oneIn(2) {
                context.delete(book)
            } else {
                try context.delete(model: Book.self, where: #Predicate { $0.title == title })
            }
            changes.objects[title] = false
        case (13, _, _, let tag?) where random.oneIn(2):
            context.delete(tag)
            changes.objects[tag.name] = false
            for (shelf, favourite) in shown.favourites where favourite == tag.name { changes.favourites[shelf] = "" }
        case (_, let shelf?, _, _):
            shelf.books.append(Book("b" + name))
            (changes.objects["b" + name], changes.pages["b" + name], changes.shelves["b" + name]) = (
                true, 0, shelf.name
            )
        }
    }

    /// Also checks that inverses agree, and that queries through them find the same.
    private func read(_ context: ModelContext) throws -> Facts {
        var facts = Facts()
        let (shelves, books, tags) = (
            try context.all(Shelf.self), try context.all(Book.self), try context.all(Library.Tag.self)
        )
        for name in shelves.map(\.name) + books.map(\.title) + tags.map(\.name) { facts.objects[name] = true }
        for book in books {
            (facts.pages[book.title], facts.shelves[book.title]) = (book.pages, book.shelf?.name)
            for tag in book.tags { facts.edges[Edge(book: book.title, tag: tag.name)] = true }
        }
        for shelf in shelves {
            let (name, expected) = (shelf.name, books.filter { $0.shelf === shelf })
            facts.favourites[name] = shelf.favourite?.name
            #expect(shelf.books.map(\.title).sorted() == expected.map(\.title).sorted())
            #expect(
                try context.fetch(FetchDescriptor(predicate: #Predicate<Book> { $0.shelf?.name == name })) == expected)
        }
        for tag in tags {
            #expect(tag.books?.map(\.title).sorted() == books.filter { $0.tags.contains(tag) }.map(\.title).sorted())
        }
        let tagged = try context.fetch(FetchDescriptor(predicate: #Predicate<Book> { !$0.tags.isEmpty }))
        let full = try context.fetch(FetchDescriptor(predicate: #Predicate<Shelf> { $0.books.count > 1 }))
        #expect(tagged == books.filter { !$0.tags.isEmpty } && full == shelves.filter { $0.books.count > 1 })
        return facts
    }
}
