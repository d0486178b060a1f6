import SwiftData
import TestSupport
import Testing

/// What becomes of objects when they are deleted or rolled back, or their context is released.
@Suite struct LifetimeTests {
    @Model final class Tower {
        var name = "north"
        @Relationship(inverse: \Bell.tower) var bells: [Bell] = []
        init() {}
    }

    @Model final class Bell {
        var tower: Tower
        init(in tower: Tower) { self.tower = tower }
    }

    @Model final class Case {
        @Relationship(deleteRule: .cascade) var items: [Item] = []
        init() {}
    }

    @Model final class Item {
        init() {}
    }

    @Test(arguments: [true, false]) func abandonedChangesFreeTheirObjects(isRolledBack: Bool) throws {
        let first = try ModelContext.fresh()
        try first.saved(Shelf("s")).books = [Book("old")]
        try first.save()
        var context: ModelContext? = first.sibling
        weak var shelf: Shelf?
        weak var book: Book?
        weak var tag: Library.Tag?
        do {
            let made = (try context!.all(Shelf.self)[0], Book("new"), Library.Tag("t"))
            (made.1.tags, made.1.cover) = ([made.2], Library.Cover())
            made.0.books.append(made.1)
            context?.delete(made.0.books[0])
            (shelf, book, tag) = made
        }
        if isRolledBack { context?.rollback() } else { context = nil }
        #expect(shelf == nil && book == nil && tag == nil)
    }

    @Test(arguments: [true, false]) func aModelTakesItsChangesToAnotherContext(hasTwin: Bool) throws {
        let context = try ModelContext.fresh()
        try context.saved(Shelf("s")).books = [Book("kept"), Book("removed")]
        try context.save()
        let twin = hasTwin ? try context.all(Shelf.self).first : nil
        let shelf: Shelf
        do {
            let brief = context.sibling
            shelf = try brief.all(Shelf.self)[0]
            shelf.books = [Book("early"), shelf.books[0]]
            shelf.books[0].tags = [Library.Tag("t")]
        }
        shelf.name = "renamed"
        shelf.books.append(Book("late"))
        #expect(shelf.modelContext == nil && shelf.hasChanges)
        try context.saved(shelf)
        let stored = try context.sibling.all(Shelf.self)[0]
        #expect(stored.name == "renamed" && stored.books.map(\.title) == ["early", "kept", "late"])
        #expect(stored.books[0].tags.map(\.name) == ["t"] && shelf.modelContext == context)
        #expect(twin?.books.count ?? 3 == 3 && shelf.books.count == 3)
    }

    @Test func aModelOfAReleasedContextCanBeLinkedToOrDeleted() throws {
        let context = try ModelContext.fresh()
        try context.transaction { ["a", "b"].map(Book.init).forEach(context.insert) }
        let (books, shelf) = (try context.sibling.all(Book.self), try context.saved(Shelf("s")))
        shelf.books = [books[0]]
        context.delete(books[1])
        try context.save()
        #expect(try context.sibling.all(Book.self).map { [$0.title, $0.shelf?.name] } == [["a", "s"]])
    }

    @Test(arguments: ["insert", "link", "delete"]) func aContextThatIsBehindFindsAnAdoptedModel(use: String) throws {
        let context = try ModelContext.fresh()
        let (shelf, container) = (try context.saved(Shelf("s")), context.container)
        saveElsewhere(in: container) { $0.insert(Book("a")) }
        let book = try ModelContext(container).all(Book.self)[0]
        switch use {
        case "insert": context.insert(book)
        case "link": book.shelf = shelf
        default: context.delete(book)
        }
        try context.save()
        let expected: [String?] = use == "delete" ? [] : [use == "link" ? "s" : nil]
        #expect(try context.sibling.all(Book.self).map(\.shelf?.name) == expected)
    }

    @Test(arguments: [true, false]) func aOneWayLinkOutlastsTheAdoptionOfItsTarget(isRolledBack: Bool) throws {
        let (context, shelf, tag) = (try ModelContext.fresh(), Shelf("s"), Library.Tag("t"))
        shelf.favourite = tag
        if isRolledBack { context.insert(shelf) } else { context.sibling.insert(shelf) }
        context.rollback()
        try context.saved(tag)
        #expect(shelf.favourite === tag)
        try context.saved(shelf)
        #expect(try context.sibling.all(Shelf.self).map(\.favourite?.name) == ["t"])
    }

    @Test(arguments: [true, false]) func adoptionTakesTheEditsOfWhatAModelReaches(startsAtChild: Bool) throws {
        let (context, made) = (try ModelContext.fresh(), Shelf("s"))
        made.books = [Book("a"), Book("b")]
        made.books[0].tags = [Library.Tag("t")]
        try context.sibling.saved(made)
        let shelf = try context.sibling.all(Shelf.self)[0]
        (shelf.books[1].pages, shelf.books[0].tags[0].name) = (7, "renamed")
        if startsAtChild { context.insert(shelf.books[0]) } else { context.insert(shelf) }
        try context.save()
        let books = try context.sibling.all(Book.self)
        #expect(books.map(\.pages) == [0, 7] && books[0].tags[0].name == "renamed" && shelf.books[0].shelf === shelf)
    }

    @Test func anObjectCanBeDeletedAndInsertedAgainBetweenFetches() throws {
        let (context, book) = (try ModelContext.fresh(), Book("a"))
        for _ in 0..<2 {
            context.insert(book)
            #expect(try context.all(Book.self) == [book])
            context.delete(book)
        }
    }

    @Test func anObjectRevivedFromADeletionByPredicateRejoinsItsOwner() throws {
        let (context, made) = (try ModelContext.fresh(), Shelf("s"))
        made.books = [Book("a")]
        let id = try context.sibling.saved(made).books[0].id
        let shelf = try context.all(Shelf.self)[0]
        try context.delete(model: Book.self)
        #expect(shelf.books.isEmpty)
        let book = try #require(context.model(for: id) as? Book)
        try context.saved(book)
        #expect(book.shelf === shelf && shelf.books == [book])
    }

    @Test func aRolledBackGraphCanBeInsertedAgain() throws {
        let (context, book) = (try ModelContext.fresh(), Book("a"))
        let stored = try context.saved(Library.Tag("stored"))
        (book.shelf, book.tags) = (Shelf("s"), [Library.Tag("new"), stored])
        context.rollback()
        #expect(book.modelContext == nil && !book.hasChanges && !book.isDeleted && stored.books == [])
        try context.saved(book)
        let copy = try context.sibling.all(Book.self)[0]
        #expect(copy.shelf?.name == "s" && copy.tags.map(\.name) == ["new"])
    }

    @Test(arguments: [true, false]) func aDeletedObjectKeepsItsRequiredParent(isDeletedElsewhere: Bool) throws {
        let context = try ModelContext.fresh(Tower.self)
        let bell = try context.saved(Bell(in: Tower()))
        let deleter = isDeletedElsewhere ? context.sibling : context
        try deleter.transaction { try deleter.delete(deleter.all(Bell.self)[0]) }
        #expect(bell.isDeleted && bell.tower.name == "north" && !bell.tower.isDeleted && bell.tower.bells.isEmpty)
    }

    @Test func aDeletedObjectAndItsParentDoNotKeepEachOther() throws {
        let context = try ModelContext.fresh(Tower.self)
        weak var released: Tower?
        do {
            let tower = try context.saved(Tower())
            let bells = (0..<3).map { _ in Bell(in: tower) }
            try context.save()
            #expect(tower.bells == bells)
            try context.transaction { context.delete(bells[0]) }
            released = tower
        }
        #expect(released == nil)
    }

    @Test(arguments: [true, false]) func losingARequiredParentFailsTheSaveAndDoesNotTrap(isHeld: Bool) throws {
        let context = try ModelContext.fresh(Tower.self)
        let bell = try context.saved(Bell(in: Tower()))
        if isHeld { context.delete(bell.tower) } else { try context.delete(model: Tower.self) }
        #expect(bell.tower.isDeleted)
        #expect(failure { try context.save() }.contains("'Bell.tower' must hold at least 1"))
    }

    @Test(arguments: [true, false]) func aRevivedObjectEscapesItsOwnersCascade(isHeld: Bool) throws {
        let (context, item) = (try ModelContext.fresh(Case.self), Item())
        try context.saved(Case()).items = [item, Item()]
        try context.save()
        if isHeld { try context.delete(context.all(Case.self)[0]) } else { try context.delete(model: Case.self) }
        try context.saved(item)
        #expect(try context.sibling.all(Item.self) == [item] && context.all(Case.self).isEmpty)
    }

    @Test func deletingByPredicateShowsAtOnceAndCanBeRolledBack() throws {
        let (context, tag) = (try ModelContext.fresh(), Library.Tag("t"))
        try context.transaction {
            for name in ["a", "b"] {
                let shelf = Shelf(name)
                shelf.books = [Book(name + "1"), Book(name + "2")]
                shelf.books[0].tags = [tag]
                context.insert(shelf)
            }
        }
        let unsaved = Book("a3")
        for round in 0..<2 {
            let shelves = try context.all(Shelf.self).sorted { $0.name < $1.name }.map(\.id)
            let rescued = try context.fetch(FetchDescriptor(predicate: #Predicate<Book> { $0.title == "a2" }))[0]
            rescued.shelf = context.model(for: shelves[1]) as? Shelf
            if round == 1 { unsaved.shelf = context.model(for: shelves[0]) as? Shelf }
            try context.delete(model: Shelf.self, where: #Predicate { $0.name == "a" })
            #expect(try context.all(Book.self).map(\.title).sorted() == ["a2", "b1", "b2"] && tag.books?.count == 1)
            #expect(context.deletedModelsArray.count == 2 && context.model(for: shelves[0]).isDeleted)
            if round == 0 { context.rollback() }
            #expect(tag.books?.count == 2 - round)
        }
        try context.save()
        #expect(try context.sibling.all(Book.self).count == 3 && unsaved.isDeleted)
    }
}
