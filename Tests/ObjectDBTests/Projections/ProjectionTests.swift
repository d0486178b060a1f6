import Foundation
import ObjectDB
import TestSupport
import Testing

@Suite struct ProjectionTests {
    typealias Card = Zoo.LongCard

    private static func cards() throws -> (Realm, Results<Card>) {
        let realm = try Zoo.realm()
        try Zoo.addAnnAndBo(to: realm)
        return (realm, realm.objects(Card.self))
    }

    @Test(arguments: [true, false]) func propertiesReadAndWriteThroughTheirPaths(isManaged: Bool) throws {
        let (realm, cards) = try Self.cards()
        let ann = isManaged ? cards[0] : Card(projecting: cards[0].rootObject.detached())
        #expect(ann.title == "Ann")
        #expect(ann.street == "Elm")
        #expect(Array(ann.dogNames) == ["Rex", "Fifi"])
        try realm.write {
            ann.title = "Anna"
            ann.street = "Oak"
            ann.dogNames[1] = "Lulu"
            ann.scores.append(7)
            ann.rootObject.walkers.insert(ann.rootObject)
            cards[1].street = "nowhere"
        }
        #expect([ann.rootObject.name, ann.caption, ann.rootObject.home?.street] == ["Anna", "Anna", "Oak"])
        #expect(ann.rootObject.dogs.map(\.name) == ["Rex", "Lulu"])
        #expect(ann.scoreCount == 1)
        #expect(Array(ann.walkerIDs) == [1])
        #expect(cards[1].street == nil)
        #expect((ann.realm != nil) == isManaged)
    }

    @Test func resultsAreQueriedByEitherNames() throws {
        let (realm, cards) = try Self.cards()
        #expect(cards.filter("name == 'Bo'").map(\.title) == ["Bo"])
        #expect(cards.where { $0.street == "Elm" }.map(\.title) == ["Ann"])
        #expect(cards.sorted(byKeyPath: "name", ascending: false).map(\.title) == ["Bo", "Ann"])
        #expect(cards.sorted(by: \.street, ascending: false).map(\.title) == ["Bo", "Ann"])
        #expect(cards.sorted(by: [ObjectDB.SortDescriptor(keyPath: \Card.title, ascending: false)]).first == cards[1])
        #expect(cards.index(of: cards[1]) == 1)
        let sections = cards.sectioned(by: \.title, ascending: false)
        try realm.write { realm.create(Zoo.Person.self, value: [3, "Bo"] as [Any]) }
        #expect(sections.map { "\($0.key) \($0.count)" } == ["Bo 2", "Ann 1"])
        #expect(cards.distinct(by: [\Card.title]).count == 2)
        #expect(!realm.schema.objectSchema.contains { $0.className.contains("Card") })
    }

    @Test func aProjectionHasTheIdentityAndTheStateOfItsObject() throws {
        let (realm, cards) = try Self.cards()
        let ann = cards[0]
        #expect(Set([ann, cards[0], cards[1]]).count == 2)
        #expect(ann.id == cards[0].id)
        #expect(ann.description.contains("street = Person.home.street"))
        let (frozen, frozenNames, names) = (ann.freeze(), ann.dogNames.freeze(), ann.dogNames)
        try realm.write { names[0] = "Max" }
        #expect(frozen.isFrozen)
        #expect([frozen.dogNames[0], frozenNames[0], frozenNames.thaw()?[0]] == ["Rex", "Rex", "Max"])
        #expect(frozen.thaw() == ann)
        #expect(realm.resolve(ThreadSafeReference(to: ann))?.scoreCount == 0)
        #expect(names.description.contains("Max"))

        try realm.write { realm.delete(ann.rootObject) }
        #expect([ann.isInvalidated, names.isInvalidated] == [true, true])
        #expect(ann.description.contains("invalidated"))
        #expect(names.description.contains("invalidated"))
        #expect(frozen.thaw() == nil)
    }

    @Test func aProjectedCollectionIsSearchedByValueOrByItsObjects() throws {
        let names = try Self.cards().1[0].dogNames
        #expect([names.index(of: "Fifi"), names.index(of: "Max")] == [1, nil])
        #expect(names.index(matching: "name BEGINSWITH %@", "F") == 1)
        #expect(names.index(matching: NSPredicate(format: "age > 1")) == nil)
    }

    enum Mistake: String, CaseIterable, Codable {
        case notStored = "does not lead to a @Persisted property"
        case setComputed = "cannot be set"
        case setCollection = "cannot be set. Change"
        case outsideWrite = "write"
        case notProjected = "does not project it"
        case unmanaged = "cannot be observed"
    }

    private final class Faulty: Projection<Zoo.Person> {
        @Projected(\Zoo.Person.isFrozen) var isCold
    }

    @Test(arguments: Mistake.allCases) func misuseTraps(mistake: Mistake) async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            [mistake = mistake as Mistake] in
            let (realm, cards) = try Self.cards()
            switch mistake {
            case .notStored: _ = Faulty(projecting: Zoo.Person())
            case .setComputed: try realm.write { cards[0].scoreCount = 3 }
            case .setCollection: try realm.write { cards[0].dogNames = cards[1].dogNames }
            case .outsideWrite: cards[0].street = "Oak"
            case .notProjected: _ = cards[0].changes(keyPaths: ["tags"])
            case .unmanaged: _ = Card(projecting: Zoo.Person()).changes()
            }
        }
        #expect(trapMessage(result).contains(mistake.rawValue))
    }
}
