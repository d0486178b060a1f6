import SwiftData
import TestSupport
import Testing

/// Long lists are edited in place, and must end up as a plain array would.
@Suite struct LongListTests {
    @Test(arguments: 0..<6 as Range<UInt64>) func aListAgreesWithAnArray(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let (context, shelf, tag, manager) = (try ModelContext.fresh(), Shelf("s"), Library.Tag("t"), UndoManager())
        // One is held by its owner and the other by the context. Neither is in a context at first.
        let isManyToMany = seed % 2 == 1
        func edit(_ change: (inout [Book]) -> Void) {
            if isManyToMany { change(&tag.books!) } else { change(&shelf.books) }
        }
        func titles(in context: ModelContext? = nil) throws -> [String] {
            let books =
                isManyToMany
                ? (try context?.all(Library.Tag.self)[0] ?? tag).books
                : (try context?.all(Shelf.self)[0] ?? shelf).books
            return books?.map(\.title) ?? []
        }
        var all = (0..<40).map { Book("\($0)") }
        var expected = all.map(\.title)
        var history: [[String]] = []
        edit { $0 = all }
        for step in 0..<120 {
            if step == 20 {
                try context.transaction {
                    context.insert(shelf)
                    context.insert(tag)
                }
                context.undoManager = manager
            }
            let book = random.oneIn(3) ? random.pick(all) : Book("n\(step)")
            let (place, isNew, before) = (random.int(below: expected.count), !expected.contains(book.title), expected)
            all.append(book)
            manager.beginUndoGrouping()
            switch random.int(below: 8) {
            case 0, 1:
                edit { $0.append(book) }
                if isNew { expected.append(book.title) }
            case 2 where isNew:
                edit { $0.insert(book, at: place) }
                expected.insert(book.title, at: place)
            case 3:
                edit { #expect($0.remove(at: place).title == expected.remove(at: place)) }
            case 4 where isNew:
                edit { books in
                    books.swapAt(0, place)
                    books.append(book)
                }
                expected.swapAt(0, place)
                expected.append(book.title)
            case 5:
                edit { books in
                    var copy = books
                    copy.removeLast()
                    #expect(copy.count == books.count - 1)
                }
            case 6 where isNew:
                edit { books in
                    books.append(contentsOf: [book])
                    books.removeFirst()
                }
                expected = expected.dropFirst() + [book.title]
            default:
                try context.save()
                if step >= 20 { #expect(try titles(in: context.sibling) == expected, "step \(step)") }
            }
            manager.endUndoGrouping()
            if step >= 20, expected != before { history.append(before) }
            try #require(try titles() == expected, "step \(step)")
            #expect(
                all.allSatisfy { (isManyToMany ? $0.tags == [tag] : $0.shelf === shelf) == expected.contains($0.title) }
            )
        }
        while manager.canUndo { manager.undo() }
        try context.save()
        #expect(try titles() == history.first && titles(in: context.sibling) == history.first)
    }

    @Test func anAppendComesAfterWhatOthersHaveAddedMeanwhile() throws {
        let context = try ModelContext.fresh()
        let (shelf, other) = (try context.saved(Shelf("s")), context.sibling)
        shelf.books.append(Book("a"))
        try other.transaction { try other.all(Shelf.self)[0].books.append(Book("b")) }
        shelf.books.append(Book("c"))
        try context.save()
        #expect(try other.all(Shelf.self)[0].books.map(\.title) == ["a", "b", "c"])
    }

    @Test(arguments: [2, 40]) func anEditInPlaceKeepsWhatTheContextTakesInMeanwhile(length: Int) throws {
        let (context, shelf) = (try ModelContext.fresh(), Shelf("s"))
        shelf.books = (0..<length).map { Book("\($0)") }
        try context.saved(shelf)
        func edit(_ books: inout [Book]) {
            saveElsewhere(in: context.container) { other in
                let twin = try other.all(Shelf.self)[0]
                twin.books = twin.books.dropFirst() + [Book("theirs")]
            }
            context.rollback()
            books.append(Book("mine"))
        }
        edit(&shelf.books)
        try context.save()
        #expect(shelf.books.map(\.title) == (1..<length).map { "\($0)" } + ["mine", "theirs"])
    }

    @Test func aSiblingKeepsItsValuesIfItIsDeletedBeforeItIsRead() throws {
        let (context, shelf) = (try ModelContext.fresh(), Shelf("s"))
        shelf.books = [Book("a")]
        try context.saved(shelf)
        let reader = context.sibling
        let books = try reader.all(Shelf.self)[0].books
        try context.container.erase()
        #expect(books[0].isDeleted && books[0].title == "a")
    }
}
