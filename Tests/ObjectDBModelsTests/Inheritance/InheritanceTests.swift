import SwiftData
import TestSupport
import Testing

@testable import ObjectDBModels

private typealias Journey = Travel.Journey
private typealias Business = Travel.Business
private typealias Conference = Travel.Conference
private typealias Holiday = Travel.Holiday

@Suite struct InheritanceTests {
    let context: ModelContext

    init() throws {
        context = try Travel.open()
        Travel.fill(context)
    }

    @Test(arguments: [false, true]) func aFetchFindsAClassAndItsSubclassesEachAsItsOwnClass(saved: Bool) throws {
        if saved { try context.save() }
        let context = saved ? context.sibling : context
        let all = try context.all(Journey.self)
        #expect(all.classNames == ["Journey", "Business", "Conference", "Holiday"])
        #expect(try context.all(Business.self).map { "\($0.name) \($0.code)" } == ["b 2", "c 7"])
        #expect(try context.all(Conference.self).first === all[2])
        #expect(try context.all(Conference.self).first?.talks == ["keynote", "c"])
        #expect(try context.all(Holiday.self).map { "\($0.code) \($0.days)" } == ["x 14"])
        #expect(try context.fetchCount(FetchDescriptor<Business>(predicate: #Predicate { $0.name == "d" })) == 0)
        let sorted = FetchDescriptor<Business>(sortBy: [SortDescriptor(\.name, order: .reverse)])
        #expect(try context.fetch(sorted).map(\.name) == ["c", "b"])
        let identifiers = try context.fetchIdentifiers(FetchDescriptor<Journey>())
        #expect(identifiers == all.map(\.persistentModelID))
        #expect(identifiers.map(\.entityName) == all.classNames)
        #expect(context.model(for: identifiers[2]) === all[2])
        #expect(context.registeredModel(for: identifiers[3]) as Journey? === all[3])
    }

    @Test(arguments: [false, true]) func theEngineRunsCastsInPredicates(saved: Bool) throws {
        let traveler = Travel.Traveler()
        traveler.journeys = try context.all(Business.self)
        traveler.next = traveler.journeys[1]
        if saved { try context.save() }
        let id = try context.all(Conference.self)[0].persistentModelID
        func count<T: PersistentModel>(_ predicate: Predicate<T>) throws -> Int {
            #expect(LoweredPredicate(predicate, in: context.contents.stores[0]).isExact, "\(predicate)")
            let found = try context.fetch(FetchDescriptor(predicate: predicate))
            #expect(try found == context.all(T.self).filter(predicate.evaluate))
            return found.count
        }
        #expect(try count(#Predicate<Journey> { $0 is Business }) == 2)
        #expect(try count(#Predicate<Journey> { !($0 is Conference) && $0.days == 1 }) == 2)
        #expect(try count(#Predicate<Journey> { ($0 as? Business)?.code == 7 }) == 1)
        #expect(try count(#Predicate<Journey> { ($0 as? Holiday)?.name != "a" }) == 4)
        #expect(
            try count(#Predicate<Journey> { if let trip = $0 as? Holiday { trip.code == "x" } else { false } }) == 1)
        #expect(try count(#Predicate<Conference> { $0.name == "c" && $0.code == 7 && $0.persistentModelID == id }) == 1)
        #expect(try count(#Predicate<Travel.Traveler> { $0.next is Conference }) == 1)
        #expect(try count(#Predicate<Travel.Traveler> { $0.journeys.contains { $0 is Holiday } }) == 0)
        #expect(try count(#Predicate<Travel.Traveler> { $0.journeys.allSatisfy { $0 is Business } }) == 1)
    }

    @Test func relationshipsHoldSubclassesAndFollowTheirRules() throws {
        let client = try context.saved(Travel.Client())
        let traveler = Travel.Traveler()
        let trip = Business("e", code: 5, client: client)
        #expect(client.visits == [trip])
        (trip.receipts, traveler.journeys) = ([Travel.Receipt(1)], [trip, Holiday("f", code: "y")])
        try context.save()

        let other = context.sibling
        let fetched = try other.all(Travel.Traveler.self)[0]
        #expect(fetched.journeys.classNames == ["Business", "Holiday"])
        #expect((fetched.journeys[0] as? Business)?.client?.visits.map(\.code) == [5])
        let third = context.sibling
        try third.delete(model: Travel.Traveler.self)
        try third.save()
        #expect(try context.all(Travel.Receipt.self).isEmpty)
        #expect(client.visits.isEmpty)
        #expect(try context.all(Journey.self).count == 4)
    }

    @Test(arguments: [false, true]) func aDeletionCanSpareSubclasses(undoable: Bool) throws {
        try context.save()
        if undoable { context.undoManager = UndoManager() }
        context.insert(Conference("e"))
        try context.delete(model: Business.self, includeSubclasses: false)
        #expect(try context.all(Journey.self).map(\.name) == ["a", "c", "d", "e"])
        try context.delete(model: Business.self)
        try context.save()
        #expect(try context.sibling.all(Journey.self).map(\.name) == ["a", "d"])
    }

    @Test func aUniqueValueUpdatesOnlyAnObjectOfTheSameClass() throws {
        try context.save()
        try context.saved(Business("b", code: 9))
        #expect(try context.all(Business.self).map(\.code) == [9, 7])
        #expect(failure { try context.saved(Holiday("b", code: "y")) }.contains("unique values of a 'Business'"))
    }

    @Test func aSubclassThatIsNotInTheSchemaIsNotSaved() throws {
        let context = try Travel.open([Journey.self])
        try context.saved(Travel.Traveler()).next = Holiday("a", code: "x")
        #expect(failure(context.save).contains("'Holiday' is not in this container's schema"))
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>) func liveQueriesAgreeWithAnArray(seed: UInt64) throws {
        typealias Plain = (name: String, kind: String, days: Int)
        var random = SeededRandom(seed: seed)
        let context = try Travel.open()
        let watcher = context.sibling
        var (array, saved): ([Plain], [Plain]) = ([], [])
        func queries(in context: ModelContext) -> () -> [[String]] {
            let business = LiveQuery(FetchDescriptor<Business>(predicate: #Predicate { $0.days > 1 }), in: context)
            let rest = LiveQuery(FetchDescriptor<Journey>(predicate: #Predicate { !($0 is Conference) }), in: context)
            return { [business.results, rest.results].map { $0.map { "\($0.name) \(type(of: $0)) \($0.days)" } } }
        }
        func expected(_ array: [Plain]) -> [[String]] {
            let business = array.filter { ["Business", "Conference"].contains($0.kind) && $0.days > 1 }
            return [business, array.filter { $0.kind != "Conference" }].map {
                $0.map { "\($0.name) \($0.kind) \($0.days)" }
            }
        }
        let (own, watched) = (queries(in: context), queries(in: watcher))
        for step in 0..<120 {
            let all = try context.all(Journey.self)
            switch all.isEmpty ? 0 : random.int(below: 9) {
            case 0..<3:
                let name = "\(step)"
                let new = random.pick([
                    Journey(name), Business(name, code: 1), Conference(name), Holiday(name, code: ""),
                ])
                context.insert(new)
                array.append((name, "\(type(of: new))", new.days))
            case 3..<5:
                let (index, days) = (random.int(below: all.count), random.int(below: 4))
                (all[index].days, array[index].days) = (days, days)
            case 5:
                let index = random.int(below: all.count)
                context.delete(all[index])
                array.remove(at: index)
            case 6:
                context.rollback()
                array = saved
            default:
                try context.save()
                saved = array
            }
            try #require(own() == expected(array), "step \(step)")
            try #require(watched() == expected(saved), "step \(step)")
        }
    }
}
