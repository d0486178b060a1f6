import SwiftData
import TestSupport
import Testing

/// Makes random edits to a context and to plain values, and compares the two after each.
@Suite struct RandomEditsTests {
    /// Objects by name. One side of each relationship is enough to know the other.
    struct World: Equatable {
        var shelves: [String: [String]] = [:]
        var favourites: [String: String] = [:]
        var pages: [String: Int] = [:]
        var tags: [String: Set<String>] = [:]
        var covered: Set<String> = []

        mutating func unshelve(_ book: String) {
            shelves = shelves.mapValues { $0.filter { $0 != book } }
        }

        mutating func delete(book: String) {
            unshelve(book)
            tags = tags.mapValues { $0.subtracting([book]) }
            pages[book] = nil
            covered.remove(book)
        }
    }

    @Test(arguments: 0..<4 as Range<UInt64>) func theContextAgreesWithPlainValues(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let (context, manager) = (try ModelContext.fresh(), UndoManager())
        context.undoManager = manager
        var (world, saved) = (World(), World())
        var (undone, done): ([World], [World]) = ([], [])
        for step in 0..<120 {
            switch random.int(below: 14) {
            case 0, 1:
                try context.save()
                saved = world
                #expect(try read(context.sibling) == world, "step \(step)")
            case 2 where random.oneIn(3):
                context.rollback()
                (world, undone, done) = (saved, [], [])
            case 3, 4:
                guard let before = done.popLast() else { continue }
                manager.undo()
                undone.append(exchange(&world, with: before))
            case 5:
                guard let after = undone.popLast() else { continue }
                manager.redo()
                done.append(exchange(&world, with: after))
            default:
                (done, undone) = (done + [world], [])
                manager.beginUndoGrouping()
                // So that an edit that finds nothing to do is still a step.
                func mark(_ manager: UndoManager) { manager.registerUndo(withTarget: context) { _ in mark(manager) } }
                mark(manager)
                try edit(context, &world, name: "\(step)", &random)
                manager.endUndoGrouping()
            }
            try #require(try read(context) == world, "step \(step)")
        }
        manager.removeAllActions()
    }

    private func edit(_ context: ModelContext, _ world: inout World, name: String, _ random: inout SeededRandom) throws
    {
        let shelf = try context.all(Shelf.self).randomElement(using: &random)
        let book = try context.all(Book.self).randomElement(using: &random)
        let tag = try context.all(Library.Tag.self).randomElement(using: &random)
        switch (random.int(below: 14), shelf, book, tag) {
        case (0, _, _, _):
            let (shelf, book) = (Shelf(name), Book(name))
            shelf.books = [book]
            context.insert(book)
            (world.shelves[name], world.pages[name]) = ([name], 0)
        case (1, _, _, _):
            context.insert(Library.Tag(name))
            world.tags[name] = []
        case (2, _, let book?, _):
            book.pages += 1
            world.pages[book.title]? += 1
        case (3, let shelf?, let book?, _) where book.shelf !== shelf:
            if random.oneIn(2) { book.shelf = shelf } else { shelf.books.append(book) }
            world.unshelve(book.title)
            world.shelves[shelf.name]?.append(book.title)
        case (4, let shelf?, _, _):
            shelf.books = shelf.books.shuffled(using: &random).dropLast(random.int(below: 2))
            world.shelves[shelf.name] = shelf.books.map(\.title)
        case (5, _, let book?, let tag?), (6, _, let book?, let tag?):
            if book.tags.contains(tag) { tag.books?.removeAll { $0 === book } } else { book.tags.append(tag) }
            world.tags[tag.name]?.formSymmetricDifference([book.title])
        case (7, let shelf?, _, let tag?):
            shelf.favourite = tag
            world.favourites[shelf.name] = tag.name
        case (8, _, let book?, _) where book.cover == nil:
            Library.Cover().book = book
            world.covered.insert(book.title)
        case (9, let shelf?, _, _):
            context.delete(shelf)
            for book in world.shelves.removeValue(forKey: shelf.name) ?? [] { world.delete(book: book) }
            world.favourites[shelf.name] = nil
        case (10, _, let book?, _):
            context.delete(book)
            world.delete(book: book.title)
        case (11, _, _, let tag?):
            context.delete(tag)
            (world.tags[tag.name], world.favourites) = (nil, world.favourites.filter { $0.value != tag.name })
        default:
            context.insert(Book(name))
            world.pages[name] = 0
        }
    }

    /// Also checks that inverses agree, and that no cover has outlived its book.
    private func read(_ context: ModelContext) throws -> World {
        var world = World()
        for shelf in try context.all(Shelf.self) {
            (world.shelves[shelf.name], world.favourites[shelf.name]) = (
                shelf.books.map(\.title), shelf.favourite?.name
            )
            #expect(shelf.books.allSatisfy { $0.shelf === shelf })
        }
        for tag in try context.all(Library.Tag.self) {
            world.tags[tag.name] = Set(tag.books?.map(\.title) ?? [])
            #expect(tag.books?.allSatisfy { $0.tags.contains(tag) } == true)
        }
        for book in try context.all(Book.self) {
            world.pages[book.title] = book.pages
            if book.cover?.book === book { world.covered.insert(book.title) }
            #expect(
                book.shelf?.books.contains(book) != false && book.tags.allSatisfy { $0.books?.contains(book) == true })
        }
        #expect(try context.fetchCount(FetchDescriptor<Library.Cover>()) == world.covered.count)
        return world
    }
}
