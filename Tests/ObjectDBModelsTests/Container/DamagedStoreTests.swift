import Foundation
import SwiftData
import TestSupport
import Testing

@Suite struct DamagedStoreTests {
    @Model final class Author {
        var name: String
        var number: Int
        @Relationship(inverse: \Essay.author) var essays: [Essay] = []

        init(_ number: Int) {
            name = "Author \(number)."
            self.number = number
        }
    }

    @Model final class Essay {
        var author: Author?

        init() {}
    }

    private let directory: TemporaryDirectory
    private let container: ModelContainer
    private let context: ModelContext

    init() throws {
        directory = try TemporaryDirectory()
        let configuration = ModelConfiguration(url: directory.file())
        try Self.fill(ModelContext(ModelContainer(for: Author.self, configurations: configuration)))
        try flipBit(in: directory.file(), at: "Author 7.")
        container = try ModelContainer(for: Author.self, configurations: configuration)
        context = ModelContext(container)
    }

    private static func fill(_ context: ModelContext) throws {
        for number in 0..<900 { context.insert(Author(number)) }
        try context.save()
    }

    private func expectDamage<Result>(_ body: () throws -> Result) throws {
        let error = try #require(throws: SwiftDataError.self, performing: body)
        #expect(error == .storeAccessFailure)
        #expect(error.reason == .damaged)
        #expect(error.description.contains(directory.file().path))
    }

    @Test func verifyingThrows() throws {
        try expectDamage(container.verifyIntegrity)
    }

    @Test func aFetchThrowsEachTime() throws {
        for _ in 0..<2 { try expectDamage { try context.fetch(FetchDescriptor<Author>()) } }
    }

    @Test func aCountThrows() throws {
        try expectDamage { try context.fetchCount(FetchDescriptor<Author>(predicate: #Predicate { $0.name == "" })) }
    }

    @Test func aFetchThatIsSortedInMemoryThrows() throws {
        context.insert(Author(900))
        try expectDamage { try context.fetch(FetchDescriptor<Author>(sortBy: [SortDescriptor(\.name)])) }
    }

    @Test func soundObjectsCanBeFetchedAfterAFetchHasThrown() throws {
        try expectDamage { try context.fetch(FetchDescriptor<Author>()) }
        let authors = try context.fetch(FetchDescriptor<Author>(predicate: #Predicate { $0.number == 700 }))
        #expect(authors.map(\.name) == ["Author 700."])
    }

    @Test func erasingThrows() throws {
        try expectDamage(container.erase)
    }

    @Test func aSaveThrows() throws {
        let authors = try context.fetch(FetchDescriptor<Author>(predicate: #Predicate { $0.number == 700 }))
        authors[0].name = "Edited"
        // A version is verified once, so the damage shows in the next.
        let other = ModelContext(container)
        other.insert(Essay())
        try other.save()
        try flipBit(in: directory.file(), at: "Author 701.")
        try expectDamage(context.save)
    }
}
