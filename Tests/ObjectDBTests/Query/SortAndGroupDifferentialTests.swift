import ObjectDB
import TestSupport
import Testing

/// Orders of strings, sorts by aggregates, subqueries against properties, and groups, beside plain arrays.
struct SortAndGroupDifferentialTests {
    final class Bid: EmbeddedObject {
        @Persisted var sum: Int
    }

    final class Lot: Object {
        @Persisted var id: Int
        @Persisted var name: String?
        @Persisted var floor: Int
        @Persisted var weight: Double?
        @Persisted var price: Decimal128
        @Persisted var bids: List<Bid>
    }

    private struct Plain {
        let id: Int
        var name: String?
        var floor: Int
        var weight: Double?
        var bids: [Int]
    }

    /// In natural order.
    private static let names = [
        "a2", "A2", "a10", "B", "Eagle", "éclair", "Éclair", "long name 9", "Long Name 10", "LONG NAME 10",
        "Long name 10" + String(repeating: "z", count: 140), "Zoo",
    ]

    private static func sorted<Key: Comparable>(_ lots: [Plain], by key: (Plain) -> Key) -> [Int] {
        lots.map { ($0.id, key($0)) }.sorted { $0.1 < $1.1 }.map(\.0)
    }

    private typealias Question = (query: (Results<Lot>) -> Results<Lot>, answer: ([Plain]) -> [Int])

    private static var questions: [Question] {
        func above(_ lot: Plain) -> Int { lot.bids.count { $0 > lot.floor } }
        return [
            (
                { $0.sorted(by: \.name, stringOrder: .natural) },
                { sorted($0) { $0.name.flatMap(names.firstIndex) ?? -1 } }
            ),
            ({ $0.sorted(by: \.name, stringOrder: .caseInsensitive) }, { sorted($0) { $0.name?.lowercased() ?? "" } }),
            (
                {
                    $0.sorted(by: [ObjectDB.SortDescriptor(keyPath: "name", stringOrder: .natural).reversed()]).limit(4)
                },
                { Array(sorted($0) { -($0.name.flatMap(names.firstIndex) ?? -1) }.prefix(4)) }
            ),
            ({ $0.sorted(byKeyPath: "bids.@count", ascending: false) }, { sorted($0) { -$0.bids.count } }),
            ({ $0.sorted(byKeyPath: "bids.@max.sum") }, { sorted($0) { $0.bids.max() ?? -1 } }),
            ({ $0.sorted(byValue: { $0.bids.sum.sum }) }, { sorted($0) { $0.bids.reduce(0, +) } }),
            (
                { $0.filter("SUBQUERY(bids, $b, $b.sum > floor).@count >= floor") },
                { $0.filter { above($0) >= $0.floor }.map(\.id) }
            ),
            (
                { $0.filter("weight < SUBQUERY(bids, $b, $b.sum > 1).@count") },
                { $0.filter { $0.weight ?? .nan < Double($0.bids.count { $0 > 1 }) }.map(\.id) }
            ),
            (
                { $0.where { ($0.bids.sum > $0.floor).count == $0.bids.count } },
                { $0.filter { above($0) == $0.bids.count }.map(\.id) }
            ),
            (
                { $0.where { ($0.bids.sum == 0).count > ($0.bids.sum > $0.floor).count } },
                { $0.filter { $0.bids.count { $0 == 0 } > above($0) }.map(\.id) }
            ),
        ]
    }

    private static func edit(_ realm: Realm, _ lots: inout [Plain], adding: Bool, _ random: inout SeededRandom) {
        let new = Plain(
            id: random.int(below: .max), name: random.oneIn(8) ? nil : random.pick(names),
            floor: random.int(below: 4) - 1,
            weight: random.pick([nil, .nan, -0.0, 0, 0.5, 1.25, 2]),
            bids: (0..<random.int(below: 4)).map { _ in random.int(below: 5) })
        let place = random.int(below: max(1, lots.count))
        var lot: Lot { realm.objects(Lot.self)[place] }
        switch adding ? 0 : random.int(below: 7) {
        case 0:
            lots.append(new)
            realm.create(
                Lot.self,
                value: [new.id, new.name as Any, new.floor, new.weight as Any, new.floor, new.bids.map { [$0] }])
        case 1: (lots[place].name, lot.name) = (new.name, new.name)
        case 2: (lots[place].floor, lot.floor, lot.price) = (new.floor, new.floor, Decimal128(value: new.floor))
        case 3: (lots[place].weight, lot.weight) = (new.weight, new.weight)
        case 4 where !lots[place].bids.isEmpty: (lots[place].bids[0], lot.bids[0].sum) = (place % 5, place % 5)
        case 4, 5:
            lots[place].bids.append(place % 5)
            lot.bids.append(Bid(value: [place % 5]))
        default:
            lots.remove(at: place)
            realm.delete(lot)
        }
    }

    private static func compare<Key>(
        _ groups: GroupedResults<Key, Lot>, with lots: [Plain], by key: (Plain) -> Key, order: (Key, Key) -> Bool
    )
    where Key: Hashable {
        let expected = Dictionary(grouping: lots, by: key)
        #expect(groups.map(\.key) == expected.keys.sorted(by: order))
        for group in groups {
            let floors = (expected[group.key] ?? []).map(\.floor)
            let weights = (expected[group.key] ?? []).compactMap(\.weight).filter { !$0.isNaN }
            #expect(group.count == floors.count)
            #expect(groups[key: group.key]?.sum(of: \.floor) == floors.reduce(0, +))
            #expect(group.sum(of: \.price) == Decimal128(value: floors.reduce(0, +)))
            #expect(group.min(of: \.floor) == floors.min())
            #expect(group.average(of: \.floor) == Double(floors.reduce(0, +)) / Double(floors.count))
            #expect(group.max(of: \.weight).flatMap(\.self) == weights.max())
            #expect(
                group.average(of: \.weight) == (weights.isEmpty ? nil : weights.reduce(0, +) / Double(weights.count)))
        }
    }

    @Test(arguments: [(1, 10), (2, 30), (3, 520)]) func resultsAndNotificationsAgreeWithArrays(seed: UInt64, size: Int)
        async throws
    {
        try await onNewThread {
            var random = SeededRandom(seed: seed)
            let realm = try makeRealm(Lot.self)
            let all = realm.objects(Lot.self)
            var lots: [Plain] = []
            try realm.write { for _ in 0..<size { Self.edit(realm, &lots, adding: true, &random) } }
            let questions = Self.questions
            let replays = questions.map { Replay($0.query(all), id: \.id) }
            let byName = all.grouped(by: \.name)
            let byFloor = all.where { $0.bids.count > 0 }.grouped(by: \.floor)
            let ofFirst = all.limit(7).grouped(by: \.floor)
            for round in 0..<(size > 100 ? 2 : 20) {
                try realm.write {
                    for _ in 0...random.int(below: 3) { Self.edit(realm, &lots, adding: lots.count < 3, &random) }
                }
                realm.refresh()
                for (place, question) in questions.enumerated() {
                    let expected = question.answer(lots)
                    #expect(question.query(all).map(\.id) == expected, "round \(round), question \(place)")
                    #expect(replays[place].ids == expected, "round \(round), question \(place)")
                }
                Self.compare(byName, with: lots, by: \.name) { $0 ?? "" < $1 ?? "" }
                Self.compare(byFloor, with: lots.filter { !$0.bids.isEmpty }, by: \.floor, order: <)
                Self.compare(ofFirst, with: Array(lots.prefix(7)), by: \.floor, order: <)
            }
        }
    }

    @Test func unmanagedCollectionsGiveTheSameAnswers() throws {
        var random = SeededRandom(seed: 4)
        let realm = try makeRealm(Lot.self)
        var lots: [Plain] = []
        try realm.write { for _ in 0..<30 { Self.edit(realm, &lots, adding: true, &random) } }
        let list = List<Lot>()
        list.append(objectsIn: realm.objects(Lot.self))
        for (place, question) in Self.questions.enumerated() {
            #expect(question.query(list.limit(.max)).map(\.id) == question.answer(lots), "question \(place)")
        }
    }
}
