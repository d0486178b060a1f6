import SwiftData
import TestSupport
import Testing

@testable import ObjectDBModels

private protocol Paged: PersistentModel {
    var pages: Int { get }
    var thickness: Int { get }
}

extension Book: Paged {
    var thickness: Int { min(pages, 6) }
}

@Suite struct FetchTests {
    private static let words = ["a2", "a10", "B", "b", "Éclair", "eclipse", ""]

    /// Each form that the engine must run.
    private func lowered(shelf: Shelf, book: Book) -> [Predicate<Book>] {
        let (titles, id, genre, binding) = (
            ["B", "a2"], book.persistentModelID, Library.Genre.poetry, Library.Binding.cloth
        )
        let (price, range, shelfID): (Decimal, Range<Int>, PersistentIdentifier) = (-0.5, 2..<6, shelf.id)
        var forms: [Predicate<Book>] = []
        forms.append(#Predicate { $0.pages > 3 && !$0.isRead })
        forms.append(#Predicate { 3 >= $0.pages || $0.title != "b" })
        forms.append(#Predicate { $0.price >= price })
        forms.append(#Predicate { $0.note == nil })
        forms.append(#Predicate { $0.note == $0.shelf?.name })
        forms.append(#Predicate { $0.shelf?.name == "b" })
        forms.append(#Predicate { ($0.rating ?? 2) < 3 })
        forms.append(#Predicate { if let note = $0.note { note.contains("a") } else { $0.isRead } })
        forms.append(#Predicate { $0.shelf?.favourite?.name != "B" })
        forms.append(#Predicate { titles.contains($0.title) })
        forms.append(#Predicate { range.contains($0.pages) })
        forms.append(#Predicate { $0.tags.contains { $0.name == "B" } })
        forms.append(#Predicate { book in book.tags.allSatisfy { $0.name != book.title } })
        forms.append(#Predicate { $0.shelf?.books.filter { $0.isRead }.count == 2 })
        forms.append(#Predicate { $0.tags.isEmpty || $0.title.isEmpty })
        forms.append(#Predicate { $0.tags.count > 1 })
        forms.append(#Predicate { $0.title.starts(with: "a") })
        forms.append(#Predicate { $0.title.contains("") })
        forms.append(#Predicate { $0.title.localizedStandardContains("ECL") })
        forms.append(#Predicate { $0.persistentModelID == id })
        forms.append(#Predicate { $0.shelf?.id == shelfID })
        forms.append(#Predicate { $0.genre == genre && $0.binding == binding })
        forms.append(#Predicate { $0.rating != nil && $0.rating! > 2 })
        forms.append(#Predicate { $0.shelf == nil || !($0.shelf!.name == "b") })
        let (same, read, length) = (
            ComparisonResult.orderedSame, #Predicate<Book> { $0.isRead }, #Expression<Book, Int> { $0.pages }
        )
        forms.append(#Predicate { $0.title.caseInsensitiveCompare("b") == same })
        forms.append(#Predicate { read.evaluate($0) && length.evaluate($0) > 2 })
        forms.append(#Predicate { $0.shelf?.books.contains { read.evaluate($0) } == true })
        return forms + [Self.longOnes(of: Book.self)]
    }

    private static func longOnes<T: Paged>(of type: T.Type) -> Predicate<T> { #Predicate { $0.pages > 4 } }

    private static func thickOnes<T: Paged>(of type: T.Type) -> Predicate<T> { #Predicate { $0.thickness > 4 } }

    private func unlowered() -> [Predicate<Book>] {
        let after = ComparisonResult.orderedDescending
        return [
            #Predicate { $0.isLong && $0.isRead }, #Predicate { $0.pages * 2 > 7 }, Self.thickOnes(of: Book.self),
            #Predicate { $0.title.localizedCompare("b") == after },
            #Predicate { $0.title.caseInsensitiveCompare("B") == after },
        ]
    }

    private func change(_ book: Book, _ shelves: [Shelf], _ tags: [Library.Tag], _ random: inout SeededRandom) {
        (book.title, book.pages, book.isRead) = (random.pick(Self.words), random.int(below: 9), random.oneIn(2))
        (book.note, book.rating) = (random.pick([nil] + Self.words), random.pick([nil, 1, 4]))
        (book.genre, book.binding) = (random.pick(Library.Genre.allCases), random.pick(Library.Binding.allCases))
        book.price = Decimal(random.int(below: 60) - 30) / 20
        (book.shelf, book.tags) = (random.pick([nil] + shelves), tags.filter { _ in random.oneIn(4) })
    }

    @Test func eachListedFormIsLowered() throws {
        let store = try ModelContext.fresh().view(for: Book._modelClass).store
        for (place, form) in lowered(shelf: Shelf(""), book: Book("")).enumerated() {
            #expect(LoweredPredicate(form, in: store).isExact, "form \(place)")
        }
        #expect(unlowered().allSatisfy { !LoweredPredicate($0, in: store).isExact })
    }

    @Test(arguments: 0..<2 as Range<UInt64>) func aFetchEqualsFilteringAnArray(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        let context = try ModelContext.fresh()
        let (shelves, tags) = (Self.words.map(Shelf.init), Self.words.map(Library.Tag.init))
        var books = (0..<30).map { _ in Book("") }
        for book in books { context.insert(book) }
        for book in books { change(book, shelves, tags, &random) }
        let predicates = lowered(shelf: shelves[1], book: books[3]) + unlowered()
        func byName(_ left: String?, _ right: String?) -> Bool {
            guard let left, let right else { return left == nil && right != nil }
            return left.localizedStandardCompare(right) == .orderedAscending
        }
        let orders: [([SortDescriptor<Book>], (Book, Book) -> Bool)] = [
            ([], { _, _ in false }),
            ([.init(\.pages, order: .reverse), .init(\.price)], { ($1.pages, $0.price) < ($0.pages, $1.price) }),
            ([.init(\.rating)], { $0.rating ?? -1 < $1.rating ?? -1 }),
            ([.init(\.title, comparator: .lexical)], { $0.title.utf8.lexicographicallyPrecedes($1.title.utf8) }),
            ([.init(\.title, comparator: .localizedStandard)], { byName($0.title, $1.title) }),
            ([.init(\.shelf?.name)], { byName($0.shelf?.name, $1.shelf?.name) }),
        ]
        func compare() throws {
            for (place, predicate) in predicates.enumerated() {
                let (sortBy, precedes) = random.pick(orders)
                var descriptor = FetchDescriptor(predicate: predicate, sortBy: sortBy)
                (descriptor.fetchOffset, descriptor.fetchLimit) = (
                    random.pick([nil, nil, 2]), random.pick([nil, nil, 5])
                )
                let sorted = try books.filter(predicate.evaluate).sorted(by: precedes).map(\.id)
                let expected = Array(
                    sorted.dropFirst(descriptor.fetchOffset ?? 0).prefix(descriptor.fetchLimit ?? .max))
                #expect(try context.fetch(descriptor).map(\.id) == expected, "form \(place)")
                #expect(try context.fetchIdentifiers(descriptor) == expected, "form \(place)")
                #expect(try context.fetchCount(descriptor) == expected.count, "form \(place)")
            }
        }
        for _ in 0..<2 {
            try context.save()
            try compare()
            books.append(Book(""))
            context.insert(books[books.count - 1])
            for book in books.suffix(3) { change(book, shelves, tags, &random) }
            context.delete(books.remove(at: 10))
            (random.pick(shelves).name, random.pick(shelves).favourite) = ("b", random.pick(tags))
            random.pick(tags).name = "B"
            try compare()
        }
    }

    @Test(arguments: [true, false]) func forcingNilLeavesTheObjectOut(isSaved: Bool) throws {
        let context = try ModelContext.fresh()
        for (title, rating) in [("low", 1.0), ("high", 4), ("none", nil)] {
            let book = Book(title)
            book.rating = rating
            context.insert(book)
        }
        if isSaved { try context.save() }
        func titles(_ predicate: Predicate<Book>) throws -> [String] {
            try context.fetch(FetchDescriptor(predicate: predicate)).map(\.title)
        }
        #expect(try titles(#Predicate { $0.rating! > 2 }) == ["high"])
        #expect(try titles(#Predicate { $0.rating! != 4 }) == ["low"])
        #expect(try titles(#Predicate { !($0.rating! > 2 && $0.pages == 0) }) == ["low"])
        #expect(try titles(#Predicate { $0.rating! * 2 > 4 }) == ["high"])
    }

    @Test func anObjectIsJudgedAlikeUnsavedSavedAndEdited() throws {
        let (context, book, composed) = (try ModelContext.fresh(), Book("Zoe\u{308}"), "Zo\u{eb}")
        func counts() throws -> [Int] {
            let predicates: [Predicate<Book>] = [
                #Predicate { $0.title == composed }, #Predicate { $0.title.starts(with: "Zoe") },
                #Predicate { $0.title < composed },
            ]
            return try predicates.map { try context.fetchCount(FetchDescriptor(predicate: $0)) }
        }
        context.insert(book)
        #expect(try counts() == [0, 1, 1])
        try context.save()
        #expect(try counts() == [0, 1, 1])
        (book.pages, book.title) = (1, book.title + "y")
        #expect(try counts() == [0, 1, 1])
    }

    @Test func identifiersComeInBatches() throws {
        let (context, books) = (try ModelContext.fresh(), ["a", "b", "c"].map(Book.init))
        try context.transaction { books.dropLast().forEach(context.insert) }
        context.insert(books[2])
        let identifiers = try context.fetchIdentifiers(FetchDescriptor<Book>(), batchSize: 2)
        #expect(Array(identifiers) == books.map(\.id))
        #expect(identifiers.map { $0.storeIdentifier != nil } == [true, true, false])
    }

    @Test func aGuardedConstantIsNotEvaluated() throws {
        let (context, zero) = (try ModelContext.fresh(), 0)
        try context.saved(Book("a"))
        let predicate = #Predicate<Book> { _ in zero != 0 && 1 / zero == 1 }
        #expect(try context.fetchCount(FetchDescriptor(predicate: predicate)) == 0)
    }

    @Test func pendingChangesCanBeLeftOut() throws {
        let context = try ModelContext.fresh()
        let book = try context.saved(Book("a"))
        book.pages = 9
        context.insert(Book("b"))
        var descriptor = FetchDescriptor<Book>(predicate: #Predicate { !$0.isLong })
        descriptor.includePendingChanges = false
        #expect(try context.fetch(descriptor) == [book])
    }

    @Test func enumerationHoldsOneBatchAndRefusesEscapingChanges() throws {
        let (context, descriptor) = (try ModelContext.fresh(), FetchDescriptor<Book>())
        try context.transaction { for number in 0..<10 { context.insert(Book("\(number)")) } }
        weak var first: Book?
        try context.enumerate(descriptor, batchSize: 3) { book in
            if book.title == "0" { first = book }
            #expect((first != nil) == (book.title < "3"))
        }
        #expect(failure { try context.enumerate(descriptor) { $0.pages = 1 } }.contains("allowEscapingMutations"))
        try context.enumerate(descriptor, batchSize: 4, allowEscapingMutations: true) { $0.pages += 1 }
        #expect(try context.all(Book.self).allSatisfy { $0.pages == 2 })
    }

    @Test func aBatchedFetchOutlivesADeletion() throws {
        let context = try ModelContext.fresh()
        try context.transaction { for title in ["a", "b", "c"] { context.insert(Book(title)) } }
        let books = try context.fetch(FetchDescriptor<Book>(), batchSize: 2)
        try context.container.erase()
        #expect(books.map(\.title) == ["a", "b", "c"] && books[2].isDeleted)
    }
}
