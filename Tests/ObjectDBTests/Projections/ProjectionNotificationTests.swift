import Foundation
import ObjectDB
import TestSupport
import Testing

@Suite struct ProjectionNotificationTests {
    typealias Card = Zoo.LongCard

    private actor Listener {
        let heard = AsyncStream.makeStream(of: [String].self)
    }

    private let fixture: Fixture

    init() throws {
        fixture = try Fixture(Zoo.Person.self)
        try Zoo.addAnnAndBo(to: fixture.open())
    }

    /// Each property of a change, as `name old new`.
    private static func lines(_ change: ObjectChange<Card>?) -> [String] {
        func text(_ value: Any?) -> String { value.map { $0 is NSNull ? "null" : "\($0)" } ?? "-" }
        guard case .change(_, let properties) = change else { return [change.map { "\($0)" } ?? "end"] }
        return properties.map { "\($0.name) \(text($0.oldValue)) \(text($0.newValue))" }
    }

    /// Changes Ann through a Realm of another task.
    private func writeElsewhere(_ edit: @escaping @Sendable (Zoo.Person) -> Void) async throws {
        try await Task.detached { [fixture] in
            let realm = try fixture.open()
            try realm.write { edit(realm.objects(Zoo.Person.self)[0]) }
        }.value
    }

    @Test func onlyWhatIsProjectedIsReportedUnderEachOfItsNames() async throws {
        let realm = try fixture.open()
        let ann = realm.objects(Card.self)[0]
        var changes = ann.changes().makeAsyncIterator()
        try await writeElsewhere { $0.tags.insert("unseen") }
        try await writeElsewhere { $0.dogs[0].age = 9 }
        try await writeElsewhere { $0.name = "Anna" }
        #expect(Self.lines(await changes.next()) == ["title Ann Anna", "caption Ann Anna"])
        try await writeElsewhere { $0.home?.street = "Oak" }
        #expect(Self.lines(await changes.next()) == ["street Elm Oak"])
        try await writeElsewhere { $0.home = nil }
        #expect(Self.lines(await changes.next()) == ["street Oak null"])
        try realm.write {
            ann.rootObject.dogs[0].name = "Max"
            ann.scores.append(1)
        }
        #expect(Self.lines(await changes.next()) == ["dogNames - -", "scores - -", "scoreCount - 1"])
        try realm.write { realm.delete(ann.rootObject) }
        #expect(Self.lines(await changes.next()) == ["deleted"])
        #expect(Self.lines(await changes.next()) == ["end"])
    }

    @Test func aReportedNilCastsToAnOptionalAsAnObjectsDoes() async throws {
        let realm = try fixture.open()
        let ann = realm.objects(Card.self)[0]
        var changes = ann.changes().makeAsyncIterator()
        try realm.write { ann.rootObject.home = nil }
        let properties =
            if case .change(_, let properties) = await changes.next() { properties } else { [PropertyChange]() }
        let street = try #require(properties.first?.newValue)
        #expect(street is NSNull)
        #expect(street is String?)
    }

    @Test func keyPathsChooseAmongTheProjectedProperties() async throws {
        let realm = try fixture.open()
        let ann = realm.objects(Card.self)[0]
        let sequences = [
            ann.changes(keyPaths: [\.street]), ann.changes(keyPaths: ["home.street"]), ann.changes(keyPaths: ["home"]),
            ann.changes(keyPaths: ["street"]),
        ]
        try realm.write { (ann.title, ann.street) = ("Anna", "Oak") }
        for sequence in sequences {
            var changes = sequence.makeAsyncIterator()
            #expect(Self.lines(await changes.next()) == ["street - Oak"])
        }
    }

    @Test func anActorAndAQueueHearWithTheirOwnRealms() async throws {
        let ann = try fixture.open().objects(Card.self)[0]
        let (listener, queue) = (Listener(), DispatchQueue(label: "cards"))
        let onQueue = AsyncStream.makeStream(of: [String].self)
        let tokens = [
            await ann.observe(keyPaths: [\.street], on: listener) { $0.heard.continuation.yield(Self.lines($1)) },
            ann.observe(keyPaths: [\.street], on: queue) { onQueue.continuation.yield(Self.lines($0)) },
        ]
        queue.sync {}
        try await writeElsewhere { $0.home?.street = "Oak" }
        for stream in [listener.heard.stream, onQueue.stream] {
            #expect(await stream.first { _ in true } == ["street Elm Oak"])
        }
        for token in tokens { token.invalidate() }
    }

    @MainActor @Test func aHiddenCommitIsTheOldValueOfTheNext() async throws {
        let realm = try fixture.open()
        let ann = realm.objects(Card.self)[0]
        var heard: [String] = []
        let token = ann.observe { heard += Self.lines($0) }
        try realm.write(withoutNotifying: [token]) { ann.street = "Oak" }
        try await writeElsewhere { $0.home?.street = "Ash" }
        realm.refresh()
        #expect(heard == ["street Oak Ash"])
        token.invalidate()
    }

    @Test func collectionsOfProjectionsAndOfValuesAreObserved() async throws {
        let realm = try fixture.open()
        let cards = realm.objects(Card.self)
        var updates = cards.changes(keyPaths: [\.dogNames]).makeAsyncIterator()
        var names = cards[0].dogNames.changes().makeAsyncIterator()
        #expect(await updates.next()?.collection.count == 2)
        _ = await names.next()
        try realm.write {
            cards[1].title = "unseen"
            cards[0].dogNames[1] = "Lulu"
            cards[0].rootObject.dogs.remove(at: 0)
        }
        #expect(await updates.next()?.modifications == [0])
        guard case .update(let now, let deletions, let insertions, let modifications)? = await names.next() else {
            Issue.record("The names did not change.")
            return
        }
        #expect(Array(now) == ["Lulu"])
        #expect([deletions, insertions, modifications] == [[0], [], [1]])
    }
}
