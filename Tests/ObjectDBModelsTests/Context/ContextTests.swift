import SwiftData
import Synchronization
import TestSupport
import Testing

@Suite struct ContextTests {
    @Model final class Team {
        @Attribute(.unique) var name: String
        @Attribute(.unique) var code: Int?
        var city = ""
        @Relationship(deleteRule: .deny, maximumModelCount: 2) var players: [Player] = []

        init(_ name: String, code: Int? = nil, city: String = "") {
            (self.name, self.code, self.city) = (name, code, city)
        }
    }

    @Model final class Player {
        #Unique<Player>([\.number, \.team])
        var number: Int
        var team: Team?

        init(_ number: Int, in team: Team?) { (self.number, self.team) = (number, team) }
    }

    @Model final class Node {
        var parent: Node?
        @Relationship(.cascade) var children: [Node] = []

        init(in parent: Node?) { self.parent = parent }
    }

    @Test func inversesAgreeBeforeAnInsert() {
        let (first, second, book) = (Shelf("1"), Shelf("2"), Book("a"))
        first.books = [book, book]
        first.books.append(book)
        #expect(book.shelf === first && first.books == [book])
        book.shelf = second
        #expect(first.books.isEmpty && second.books == [book])
    }

    @Test(arguments: [true, false]) func aCollidingInsertUpdates(savesBetween: Bool) throws {
        let (context, team) = (try ModelContext.fresh(Team.self), Team("a", city: "old"))
        let (id, player) = (team.id, Player(1, in: team))
        context.insert(team)
        if savesBetween { try context.save() }
        let again = try context.saved(Team("a", city: "new"))
        #expect(try context.all(Team.self).map(\.id) == [id] && again.id == id && team.city == "new")
        #expect(player.team === team && again.players == [player])
        again.city = "newer"
        try context.saved(Player(1, in: again))
        #expect(try context.sibling.all(Team.self).map(\.city) == ["newer"] && team.players == [player])
    }

    @Test func aFailedSaveKeepsTheChanges() throws {
        let context = try ModelContext.fresh(Team.self)
        try context.saved(Team("a", code: 1))
        try context.saved(Team("b", code: 2))
        let team = Team("a", code: 2)
        #expect(failure { try context.saved(team) }.contains("can update neither"))
        (team.name, team.code) = ("c", 3)
        team.players = (1...3).map { Player($0, in: nil) }
        #expect(failure { try context.save() }.contains("'Team.players' must hold at most 2"))
        team.players.removeLast()
        try context.save()
        #expect(try context.sibling.all(Team.self).map(\.players.count) == [0, 0, 2])
    }

    @Test func aDeletedValueCanBeUsedAgainInTheSameSave() throws {
        let context = try ModelContext.fresh(Team.self)
        context.delete(try context.saved(Team("a")))
        let team = try context.saved(Team("a"))
        #expect(try context.sibling.all(Team.self).map(\.id) == [team.id])
    }

    @Test func denyHoldsUntilTheLinksAreGone() throws {
        let context = try ModelContext.fresh(Team.self)
        let player = try context.saved(Player(1, in: Team("a")))
        try context.delete(model: Team.self)
        #expect(throws: SwiftDataError.modelValidationFailure) { try context.save() }
        player.team = nil
        try context.save()
        #expect(try context.all(Team.self).isEmpty && !player.isDeleted)
    }

    @Test func aTreeIsNotKeptAliveAndCascades() throws {
        let context = try ModelContext.fresh(Node.self)
        weak let leaf = try context.saved(Node(in: Node(in: Node(in: nil))))
        #expect(leaf == nil)
        try context.delete(model: Node.self, where: #Predicate { $0.parent == nil })
        #expect(context.deletedModelsArray.count == 3)
        try context.save()
        #expect(try context.sibling.all(Node.self).isEmpty)
    }

    @Test func insertingADeletedObjectRevivesWhatItHeld() throws {
        let (context, shelf, tag) = (try ModelContext.fresh(), Shelf("s"), Library.Tag("t"))
        shelf.books = [Book("a"), Book("b")]
        tag.books = [shelf.books[1]]
        context.delete(try context.saved(shelf))
        #expect(tag.books == [])
        try context.saved(shelf)
        #expect(try context.sibling.all(Shelf.self).first?.books.map(\.tags.count) == [0, 1] && tag.books?.count == 1)
    }

    @Test func twoContextsBothWin() throws {
        let (first, book) = (try ModelContext.fresh(), Book("a"))
        let shelf = try first.saved(Shelf("s"))
        try first.saved(book)
        let second = first.sibling
        let twin = try #require(second.all(Book.self).first)
        (book.title, book.shelf, twin.pages) = ("b", shelf, 9)
        try second.all(Shelf.self)[0].books.append(Book("c"))
        try second.save()
        #expect(book.pages == 9 && first.changedModelsArray.count == 2)
        try first.save()
        #expect(twin.title == "b" && twin.pages == 9 && shelf.books.map(\.title) == ["b", "c"])
        second.delete(twin)
        try second.save()
        #expect(book.isDeleted && book.title == "b" && shelf.books.map(\.title) == ["c"])
    }

    @Test func anIdleContextPinsNoVersion() throws {
        let directory = try TemporaryDirectory()
        let idle = ModelContext(try ModelContainer(for: Book.self, configurations: .init(url: directory.file())))
        let (kept, busy) = (try idle.saved(Book("a")), idle.sibling)
        let book = try busy.all(Book.self)[0]
        for count in 1...100 {
            book.note = "\(count)"
            try busy.save()
        }
        #expect(try Data(contentsOf: directory.file()).count < 600_000 && kept.note == "100")
    }

    @Test func aTransactionThatThrowsRollsBack() throws {
        let context = try ModelContext.fresh()
        let book = try context.saved(Book("a"))
        #expect(throws: CancellationError.self) {
            try context.transaction {
                book.shelf = Shelf("s")
                throw CancellationError()
            }
        }
        #expect(book.shelf == nil && !context.hasChanges)
    }

    @Test func savesAreNotified() throws {
        let (context, book, seen) = (try ModelContext.fresh(), Book("a"), Recorder<[PersistentIdentifier]?>())
        let tokens = [ModelContext.willSave, ModelContext.didSave].map { name in
            NotificationCenter.default.addObserver(forName: name, object: context, queue: nil) {
                seen.add($0.userInfo?["inserted"] as? [PersistentIdentifier])
            }
        }
        try context.saved(book)
        try context.save()
        for token in tokens { NotificationCenter.default.removeObserver(token) }
        #expect(seen.values == [nil, [book.id]])
    }

    @Test func undoKeepsItsGroupsAndLevels() throws {
        let (context, manager) = (try ModelContext.fresh(), UndoManager())
        let book = try context.saved(Book("a"))
        (context.undoManager, manager.levelsOfUndo) = (manager, 2)
        for pages in 1...3 {
            manager.beginUndoGrouping()
            (book.pages, book.title) = (pages, "\(pages)")
            manager.endUndoGrouping()
        }
        manager.undo()
        manager.undo()
        #expect(book.pages == 1 && book.title == "1" && !manager.canUndo && manager.canRedo)
    }

    @Test func aModelOfAnotherContextTraps() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let context = try ModelContext.fresh()
            context.sibling.insert(try context.saved(Book("a")))
        }
        #expect(trapMessage(result).contains("'Book' belongs to another ModelContext"))
    }
}

final class Recorder<Value: Sendable>: Sendable {
    private let recorded = Mutex<[Value]>([])

    var values: [Value] { recorded.withLock { $0 } }

    func add(_ value: Value) { recorded.withLock { $0.append(value) } }
}
