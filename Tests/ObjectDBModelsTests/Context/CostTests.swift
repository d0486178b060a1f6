import SwiftData
import Testing

@testable import ObjectDBModels

/// Counts the objects, rows and links that everyday operations touch, in a store of n objects and in one of 10n.
@Suite struct CostTests {
    @Model final class Depot {
        @Attribute(.unique) var code: Int
        var visits = 0
        @Relationship(deleteRule: .cascade, inverse: \Crate.depot) var crates: [Crate] = []
        @Relationship(inverse: \Crate.inspectors) var inspected: [Crate]?
        init(_ code: Int) { self.code = code }
    }

    @Model final class Crate {
        #Index<Crate>([\.weight])
        @Attribute(.unique) var number: Int
        var weight: Int?
        var label: String
        var depot: Depot?
        var inspectors: [Depot] = []
        init(_ number: Int) { (self.number, weight, label) = (number, number, "Crate \(number * 37 % 101)") }
    }

    struct Scene {
        let context: ModelContext
        let count: Int

        /// The first has all but three of the crates.
        func depot(_ code: Int) throws -> Depot {
            try context.fetch(FetchDescriptor(predicate: #Predicate<Depot> { $0.code == code }))[0]
        }

        func crate(_ number: Int) throws -> Crate? {
            try context.fetch(FetchDescriptor(predicate: #Predicate<Crate> { $0.number == number })).first
        }

        func first(_ limit: Int, by order: SortDescriptor<Crate>) throws -> [Crate] {
            var descriptor = FetchDescriptor(sortBy: [order])
            descriptor.fetchLimit = limit
            return try context.fetch(descriptor)
        }
    }

    struct Operation: CustomTestStringConvertible, Sendable {
        let testDescription: String
        /// Whether it does something for each object, or else only a fixed number of things.
        let isLoop: Bool
        let run: @Sendable (Scene) throws -> Void

        static func once(_ name: String, _ run: @escaping @Sendable (Scene) throws -> Void) -> Operation {
            Operation(testDescription: name, isLoop: false, run: run)
        }

        static func loop(_ name: String, _ step: @escaping @Sendable (Scene, Depot, Int) throws -> Void) -> Operation {
            Operation(testDescription: name, isLoop: true) { scene in
                let depot = try scene.depot(0)
                for index in 0..<scene.count - 3 { try step(scene, depot, index) }
            }
        }
    }

    static let operations: [Operation] = [
        .once("add a child") { try Crate(-1).depot = $0.depot(0) },
        .once("move a child") { try $0.crate(20)?.depot = $0.depot(1) },
        .once("delete a child") { try $0.crate(20).map($0.context.delete) },
        .once("add a many-to-many link") { try Crate(-1).inspectors.append($0.depot(0)) },
        .once("children by their parent's key") { scene in
            try scene.depot(0).visits += 1
            #expect(
                try scene.context.fetch(FetchDescriptor(predicate: #Predicate<Crate> { $0.depot?.code == 1 })).count
                    == 3)
        },
        .once("a forced optional") { scene in
            let found = try scene.context.fetch(FetchDescriptor(predicate: #Predicate<Crate> { $0.weight! < 2 }))
            #expect(found.count == 2)
        },
        .once("a page sorted by a string") { _ = try $0.first(5, by: .init(\.label)) },
        .once("a page sorted through a link") { _ = try $0.first(5, by: .init(\.depot?.code)) },
        .once("delete by predicate") {
            try $0.context.delete(model: Crate.self, where: #Predicate { $0.number < 9000 })
        },
        .once("delete a parent by predicate") { try $0.context.delete(model: Depot.self) },
        .loop("find or insert") { scene, _, index in
            if try scene.crate(-1 - index / 2) == nil { scene.context.insert(Crate(-1 - index / 2)) }
        },
        .loop("find and update") { scene, _, index in try scene.crate(index)?.weight = -1 },
        .loop("insert after the greatest") { scene, _, _ in
            try scene.context.insert(Crate(scene.first(1, by: .init(\.number, order: .reverse))[0].number + 1))
        },
        .loop("count children and add one") { scene, depot, index in
            _ = try scene.context.fetchCount(FetchDescriptor(predicate: #Predicate<Crate> { $0.depot?.code == 1 }))
            Crate(-1 - index).depot = depot
        },
        .loop("append") { _, depot, index in depot.crates.append(Crate(-1 - index)) },
        .loop("link and append") { _, depot, index in
            let crate = Crate(-1 - index)
            crate.depot = depot
            depot.crates.append(crate)
        },
        .loop("append to a many-to-many") { _, depot, index in depot.inspected?.append(Crate(-1 - index)) },
        .loop("append and save") { scene, depot, index in
            depot.crates.append(Crate(-1 - index))
            if index % 5 == 0 { try scene.context.save() }
        },
        .loop("append while others save") { scene, depot, index in
            depot.crates.append(Crate(-1 - index))
            if index % 20 == 0 { try scene.context.sibling.saved(Depot(index + 2)) }
        },
        Operation(testDescription: "index a many-to-many with no context", isLoop: true) { scene in
            let depot = try Scene(context: scene.context.sibling, count: 0).depot(0)
            for index in 0..<scene.count { _ = depot.inspected?[index].label }
            #expect(depot.state.view.map { $0.work.links } == scene.count)
        },
        .loop("index") { _, depot, index in _ = depot.crates[index].label },
        .loop("index a many-to-many") { _, depot, index in _ = depot.inspected?[index].label },
        .loop("remove the last") { _, depot, _ in depot.crates.removeLast() },
        .loop("delete the first") { scene, depot, _ in scene.context.delete(depot.crates[0]) },
        .loop("find by identifier") { scene, _, index in
            let crate = Crate(-1 - index)
            scene.context.insert(crate)
            #expect(scene.context.model(for: crate.id) === crate)
        },
    ]

    private func makeContext(count: Int) throws -> ModelContext {
        let context = try ModelContext.fresh(Depot.self)
        let (busy, quiet, crates) = (Depot(0), Depot(1), (0..<count).map(Crate.init))
        (quiet.crates, busy.crates, busy.inspected) = (Array(crates[..<3]), Array(crates[3...]), crates)
        try context.saved(busy)
        return context.sibling
    }

    private func work(in context: ModelContext, _ body: () throws -> Void) throws -> Int {
        let view = try context.view(for: Crate._modelClass)
        context.lock.withLock { view.work = (0, 0, 0) }
        try body()
        return context.lock.withLock { view.work.objects + view.work.rows + view.work.links }
    }

    @Test(arguments: operations, [false, true])
    func workFollowsTheOperation(_ operation: Operation, hasUnsavedChanges: Bool) throws {
        let counts = try [50, 500].map { count in
            let scene = Scene(context: try makeContext(count: count), count: count)
            var unsaved = 0
            if hasUnsavedChanges {
                for number in 10_000..<10_000 + count { scene.context.insert(Crate(number)) }
                // The first fetch that reads a property takes in the changes so far, once.
                unsaved = 3 * count
            }
            let total = try work(in: scene.context) {
                try operation.run(scene)
                try scene.context.save()
            }
            return (total: total, unsaved: unsaved)
        }
        if operation.isLoop {
            #expect(counts[1].total <= 12 * counts[0].total, "\(counts)")
        } else {
            #expect(counts[1].total - counts[1].unsaved <= 20, "\(counts)")
        }
    }

    @Test func aFetchTakesInEachUnsavedChangeOnce() throws {
        let scene = Scene(context: try makeContext(count: 100), count: 100)
        for number in 100..<600 { scene.context.insert(Crate(number)) }
        #expect(try work(in: scene.context) { _ = try scene.crate(300) } == 500)
        #expect(try work(in: scene.context) { _ = try scene.crate(301) } == 0)
    }

    @Test func aLiveQueryTestsOnlyWhatASaveChanged() throws {
        let context = try makeContext(count: 1000)
        let query = LiveQuery(FetchDescriptor<Crate>(sortBy: [.init(\.label), .init(\.number)]), in: context)
        for number in 1...5 {
            let before = query.results.count
            try context.sibling.saved(Crate(-number))
            #expect(try work(in: context) { _ = query.results } <= 2 && query.results.count == before + 1)
        }
        #expect(try query.results == context.fetch(query.descriptor))
        #expect(query.upkeep?.observer.query.cost.runs == 1)
    }

    @Test func theEngineUsesIndexesForLinksAndForcedOptionals() throws {
        let context = try makeContext(count: 1000)
        let predicates: [Predicate<Crate>] = [#Predicate { $0.depot?.code == 1 }, #Predicate { $0.weight! < 2 }]
        for predicate in predicates {
            let plan = try context.run(FetchDescriptor(predicate: predicate)) { try $0.selection().explain() }
            #expect(plan.hasPrefix("Find"), "\(plan)")
        }
    }
}
