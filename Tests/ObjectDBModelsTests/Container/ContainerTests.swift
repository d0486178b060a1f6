import SwiftData
import TestSupport
import Testing

@Suite struct ContainerTests {
    typealias Team = ContextTests.Team

    @Test func theFirstSpellingsOpenTwoStoresThatSaveTogether() throws {
        let directory = try TemporaryDirectory()
        let books = ModelConfiguration(
            schema: Schema([Book.self]), url: directory.file("books"), cloudKitContainerIdentifier: nil)
        let teams = ModelConfiguration(
            "teams", schema: Schema([Team.self]), url: directory.file("teams"), cloudKitDatabase: .none)
        let context = ModelContext(try ModelContainer(for: Schema([Book.self, Team.self]), books, teams))
        let team = Team("a")
        team.players = (1...3).map { ContextTests.Player($0, in: nil) }
        context.insert(Book("a"))
        #expect(throws: SwiftDataError.modelValidationFailure) { try context.saved(team) }
        #expect(try context.sibling.all(Book.self).isEmpty)
        team.players = []
        try context.save()
        #expect(try ModelContext(ModelContainer(for: [Book.self], books)).all(Book.self).count == 1)
        #expect(
            context.container.schema.entities.map(\.name).sorted() == [
                "Book", "Cover", "Player", "Shelf", "Tag", "Team",
            ])
        context.container.deleteAllData()
        #expect(team.isDeleted)
        withExtendedLifetime(directory) {}
    }

    @Test func faultyConfigurationsAreRefused() throws {
        let cloud = ModelConfiguration(isStoredInMemoryOnly: true, cloudKitDatabase: .private("iCloud.a"))
        #expect(
            failure { try ModelContainer(for: Book.self, configurations: cloud) }.contains("'iCloud.a' cannot be used"))
        let halves = [Book.self, Shelf.self].map { (type: any PersistentModel.Type) in
            ModelConfiguration(for: type, isStoredInMemoryOnly: true)
        }
        #expect(
            failure { try ModelContainer(for: Schema([Book.self]), configurations: halves) }.contains("another file"))
        #expect(failure { try ModelContext.fresh().all(Team.self) }.contains("not in this container's schema"))
    }

    @Test func aStoreThatAllowsNoSaveCanBeRead() throws {
        let directory = try TemporaryDirectory()
        try ModelContext(ModelContainer(for: Book.self, configurations: .init(url: directory.file()))).saved(Book("a"))
        let readOnly = ModelConfiguration(url: directory.file(), allowsSave: false)
        let context = ModelContext(try ModelContainer(for: Book.self, configurations: readOnly))
        #expect(try context.all(Book.self).count == 1)
        #expect(failure { try context.saved(Book("b")) }.contains("allowsSave: false"))
        withExtendedLifetime(directory) {}
    }
}
