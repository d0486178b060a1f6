import SwiftData
import TestSupport
import Testing

@testable import ObjectDBModels

struct SearchAndGroupTests {
    enum Course: String, Codable {
        case dessert, soup
    }

    @Model final class Recipe {
        var number: Int
        @Attribute(.fullText) var method: String
        @Attribute(.fullText) var remark: String?
        var course: Course
        var minutes: Int8?
        var cost: Decimal
        var sides: [Side] = []

        init(_ number: Int, _ method: String, _ course: Course, minutes: Int8? = nil) {
            self.number = number
            self.method = method
            self.course = course
            self.minutes = minutes
            cost = Decimal(number) / 2
        }

        var isOdd: Bool { !number.isMultiple(of: 2) }
    }

    @Model final class Side {
        var isHot: Bool

        init(isHot: Bool) {
            self.isHot = isHot
        }
    }

    private let context: ModelContext

    init() throws {
        context = try .fresh(Recipe.self)
        context.insert(Recipe(0, "Whisk the crème and chill it", .dessert, minutes: 10))
        context.insert(Recipe(1, "Creme, more creme", .soup, minutes: 100))
        context.insert(Recipe(2, "Boil water", .soup))
        try context.save()
    }

    private func numbers(_ descriptor: FetchDescriptor<Recipe>) throws -> [Int] {
        try context.fetch(descriptor).map(\.number)
    }

    @Test func aSearchRanksSavedAndUnsavedObjectsAlike() throws {
        let descriptor = FetchDescriptor<Recipe>().searching(\.method, for: "CREME -water")
        let live = LiveQuery(descriptor, in: context)
        #expect(live.results.map(\.number) == [1, 0])
        context.insert(Recipe(3, "Add creme", .soup))
        try context.all(Recipe.self)[0].method = "creme creme creme"
        #expect(try numbers(descriptor) == [0, 1, 3])
        #expect(live.results.map(\.number) == [0, 1, 3])
        try context.save()
        #expect(live.results.map(\.number) == [0, 1, 3])
        try context.saved(Recipe(4, "creme creme", .dessert))
        #expect(live.results.map(\.number) == [0, 4, 1, 3])
        #expect(try context.fetchCount(descriptor) == 4)
        #expect(try context.run(descriptor) { try $0.selection().explain() }.contains("index on Recipe(method)"))
    }

    @Test func aSearchCombinesWithPredicatesAndSorts() throws {
        try context.saved(Recipe(3, "Creme", .soup, minutes: 10))
        var descriptor = FetchDescriptor<Recipe>(sortBy: [SortDescriptor(\.minutes)]).searching(\.method, for: "creme")
        #expect(try numbers(descriptor) == [3, 0, 1])
        descriptor.predicate = #Predicate { $0.isOdd }
        #expect(try numbers(descriptor) == [3, 1])
        #expect(try numbers(descriptor.searching(\.remark, for: "creme")) == [])
    }

    @Test func theEngineRunsPredicatesAsSwiftWould() throws {
        let recipes = try context.all(Recipe.self)
        recipes[2].remark = "Très bon"
        recipes[1].sides = [Side(isHot: true), Side(isHot: false)]
        let (search, remark) = (TextSearch("\"the creme\" chi*"), TextSearch("tres"))
        let forms: [(Predicate<Recipe>, [Int])] = [
            (#Predicate { $0.method.contains(search) }, [0]),
            (#Predicate { !$0.method.contains(search) }, [1, 2]),
            (#Predicate { $0.method == "Boil water" }, [2]),
            (#Predicate { $0.remark?.contains(remark) == true }, [2]),
            (#Predicate { $0.sides.filter { $0.isHot }.count == $0.number }, [0, 1]),
            (#Predicate { $0.number > $0.sides.filter { $0.isHot }.count }, [2]),
            (#Predicate { $0.sides.count > $0.sides.filter { $0.isHot }.count }, [1]),
        ]
        for (predicate, expected) in forms {
            #expect(try recipes.filter(predicate).map(\.number) == expected)
            #expect(try numbers(FetchDescriptor(predicate: predicate)) == expected)
            #expect(
                try context.run(FetchDescriptor<Recipe>()) { LoweredPredicate(predicate, in: $0.view.store).isExact })
        }
    }

    @Test func groupsSeeUnsavedChanges() throws {
        context.insert(Recipe(3, "", .dessert, minutes: 5))
        #expect(try context.fetchGroups(by: \Recipe.minutes).map(\.key) == [nil, 5, 10, 100])
        #expect(
            try context.fetchGroups(by: \Recipe.course, summarizing: \.minutes) == [
                FetchSummary(key: .dessert, count: 2, sum: 15, average: 7.5, min: 5, max: 10),
                FetchSummary(key: .soup, count: 2, sum: 100, average: 100, min: 100, max: 100),
            ])
        let odd = try context.fetchGroups(by: \Recipe.course, summarizing: \.cost, where: #Predicate { $0.isOdd })
        #expect(odd.map(\.sum) == [1.5, 0.5])
        #expect(odd.map(\.average) == [1.5, 0.5])
        try context.all(Recipe.self)[2].minutes = 100
        #expect(failure { try context.fetchGroups(by: \Recipe.course, summarizing: \.minutes) }.contains("200"))
    }
}
