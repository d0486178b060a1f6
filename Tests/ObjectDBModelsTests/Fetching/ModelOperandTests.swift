import SwiftData
import Testing

/// In a predicate, the identifier of a model that the store does not have gives the answer that Swift's own `==` would.
@Suite struct ModelOperandTests {
    @Model final class Shelf {
        var number: Int = 0

        init() {}
    }

    @Model final class Jar {
        var shelf: Shelf?

        init(on shelf: Shelf?) { self.shelf = shelf }
    }

    enum Stranger: CaseIterable { case unmanaged, unsaved, deleted, fromAnotherStore }

    func makeContext() throws -> ModelContext {
        ModelContext(try ModelContainer(for: Jar.self, configurations: .init(isStoredInMemoryOnly: true)))
    }

    @Test(arguments: Stranger.allCases) func itEqualsOnlyItself(stranger: Stranger) throws {
        let context = try makeContext()
        context.insert(Jar(on: Shelf()))
        context.insert(Jar(on: nil))
        try context.save()

        let shelf: Shelf? = Shelf()
        let home = stranger == .fromAnotherStore ? try makeContext() : context
        if stranger != .unmanaged { shelf.map(home.insert) }
        if stranger == .unsaved { context.insert(Jar(on: shelf)) } else { try home.save() }
        if stranger == .deleted {
            shelf.map(home.delete)
            try home.save()
        }
        let id = shelf?.persistentModelID
        let equal = FetchDescriptor<Jar>(predicate: #Predicate { $0.shelf?.persistentModelID == id })
        #expect(try context.fetchCount(equal) == (stranger == .unsaved ? 1 : 0))
        let others = FetchDescriptor<Jar>(predicate: #Predicate { $0.shelf?.persistentModelID != id })
        #expect(try context.fetchCount(others) == 2)
    }
}
