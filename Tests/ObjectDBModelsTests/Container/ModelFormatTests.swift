import Foundation
import SwiftData
import TestSupport
import Testing

/// What a program stored through SwiftData in format 2 is what the same program reads now. Never change its model.
struct ModelFormatTests {
    enum Course: String, Codable {
        case dessert, soup
    }

    enum Source: Codable, Equatable {
        case book(page: Int)
        case memory
    }

    struct Oven: Codable, Equatable {
        var degrees: Int
        var hasFan: Bool
    }

    @Model class Recipe {
        @Attribute(.unique, originalName: "title") var name: String
        @Attribute(.fullText) var method: String = ""
        var course: Course = Course.soup
        var source: Source = Source.memory
        var steps: [String] = []
        var amounts: [String: Double] = [:]
        var cost: Decimal = 0
        var views: UInt64 = 0
        var link: URL?
        var cook: Cook?

        init(_ name: String) {
            self.name = name
        }
    }

    @Model final class Cake: Recipe {
        #Index<Cake>([\.course, \.layers])

        var layers: Int = 1
        var oven: Oven?

        init(_ name: String, layers: Int) {
            self.layers = layers
            super.init(name)
        }
    }

    @Model final class Cook {
        @Relationship(deleteRule: .cascade, inverse: \Recipe.cook) var recipes: [Recipe] = []

        init() {}
    }

    private func open(_ url: URL, key: Data?) throws -> ModelContext {
        let configuration = ModelConfiguration(url: url, encryptionKey: key)
        return ModelContext(try ModelContainer(for: Cake.self, Cook.self, configurations: configuration))
    }

    @Test(.enabled(if: FormatFixture.areRewritten), arguments: FormatFixture.pair("format-2-swiftdata"))
    func writeFixtures(_ fixture: FormatFixture) throws {
        let directory = try TemporaryDirectory()
        let context = try open(directory.file(), key: fixture.key)
        let (cook, cake) = (Cook(), Cake("torte", layers: 3))
        (cake.method, cake.course, cake.source) = ("Fold in the crème.", .dessert, .book(page: 12))
        (cake.steps, cake.amounts, cake.cost, cake.views) = (["mix", "bake"], ["flour": 0.25], 10.5, .max)
        (cake.link, cake.oven) = (URL(string: "https://example.com/torte"), Oven(degrees: 180, hasFan: true))
        context.insert(cook)
        cook.recipes = [cake, Recipe("broth")]
        try context.save()
        try fixture.replace(with: directory.file())
    }

    @Test(arguments: FormatFixture.pair("format-2-swiftdata"))
    func aFixtureHasItsObjectsAndKeepsItsRules(_ fixture: FormatFixture) throws {
        let directory = try TemporaryDirectory()
        let context = try open(fixture.copy(to: directory), key: fixture.key)
        let cook = try #require(context.fetch(FetchDescriptor<Cook>()).first)
        #expect(cook.recipes.map(\.name) == ["torte", "broth"])
        let cake = try #require(
            context.fetch(FetchDescriptor<Recipe>().searching(\.method, for: "creme")).first as? Cake)
        #expect(try context.fetch(FetchDescriptor<Cake>(predicate: #Predicate { $0.layers == 3 })) == [cake])
        #expect(cake.cook === cook)
        #expect(cake.course == .dessert)
        #expect(cake.source == .book(page: 12))
        #expect(cake.steps == ["mix", "bake"])
        #expect(cake.amounts == ["flour": 0.25])
        #expect(cake.cost == 10.5)
        #expect(cake.views == .max)
        #expect(cake.link?.absoluteString == "https://example.com/torte")
        #expect(cake.oven == Oven(degrees: 180, hasFan: true))
        context.delete(cook)
        try context.save()
        #expect(try context.fetchCount(FetchDescriptor<Recipe>()) == 0)
    }
}
