import ObjectDB
import TestSupport
import Testing

/// Searches beside a plain array of words, under random writes.
struct SearchDifferentialTests {
    final class Page: Object {
        @Persisted var id: Int
        @Persisted(fullText: true) var body: String?
        @Persisted var stars: Int
    }

    private struct Plain {
        let id: Int
        var words: [String]?
        var stars: Int
    }

    /// A search, by its parts. A term that ends with `*` is a prefix.
    private struct Search {
        var required: [[String]]
        var excluded: [[String]]

        var text: String {
            func spell(_ phrase: [String]) -> String {
                phrase.count == 1 ? phrase[0] : "\"\(phrase.joined(separator: " "))\""
            }
            return (required.map(spell) + excluded.map { "-" + spell($0) }).joined(separator: " ")
        }

        private static func fits(_ word: String, _ term: String) -> Bool {
            term.hasSuffix("*") ? word.hasPrefix(term.dropLast()) : word == term
        }

        private static func occurs(_ phrase: [String], in words: [String]) -> Bool {
            words.indices.contains { $0 + phrase.count <= words.count && zip(words[$0...], phrase).allSatisfy(fits) }
        }

        func answer(in pages: [Plain]) -> [Plain] {
            let mean = Double(pages.reduce(0) { $0 + ($1.words?.count ?? 0) }) / Double(pages.count)
            var terms: [(term: String, rarity: Double)] = []
            for term in required.joined() where !terms.contains(where: { $0.term == term }) {
                let having = Double(pages.count { Self.occurs([term], in: $0.words ?? []) })
                terms.append((term, log(1 + (Double(pages.count) - having + 0.5) / (having + 0.5))))
            }
            let scored: [(page: Plain, score: Double)] = pages.compactMap { page in
                guard let words = page.words, required.allSatisfy({ Self.occurs($0, in: words) }),
                    !excluded.contains(where: { Self.occurs($0, in: words) })
                else { return nil }
                let length = 0.25 + 0.75 * Double(words.count) / mean
                let parts: [Double] = terms.map { term, rarity in
                    let count = Double(words.count { Self.fits($0, term) })
                    return rarity * count * (1.2 + 1) / (count + 1.2 * length)
                }
                return (page, parts.reduce(0, +))
            }
            return scored.sorted { $0.score > $1.score }.map(\.page)
        }
    }

    private static let vocabulary = ["a", "an", "and", "tea", "team", "teamwork", "zoo", "42", "elephantine", "x"]

    private static func word(_ random: inout SeededRandom) -> String {
        random.oneIn(6)
            ? "rare\(random.int(below: 90))" : vocabulary[random.int(below: 1 + random.int(below: vocabulary.count))]
    }

    private static func search(_ random: inout SeededRandom) -> Search {
        func phrase() -> [String] {
            let last = word(&random)
            return (random.oneIn(4) ? [word(&random)] : []) + [random.oneIn(3) ? last.prefix(3) + "*" : last]
        }
        let counts = random.pick([(1, 0), (1, 0), (2, 0), (1, 1), (2, 1), (0, 1)])
        return Search(required: (0..<counts.0).map { _ in phrase() }, excluded: (0..<counts.1).map { _ in phrase() })
    }

    private static func edit(_ realm: Realm, _ pages: inout [Plain], adding: Bool, _ random: inout SeededRandom) {
        let words = random.oneIn(12) ? nil : (0..<random.int(below: 7)).map { _ in word(&random) }
        let body = words?.map { random.oneIn(5) ? $0.uppercased() : $0 }.joined(
            separator: random.pick([" ", ", ", " — "]))
        let place = random.int(below: max(1, pages.count))
        let stored = realm.objects(Page.self)
        switch adding ? 0 : random.int(below: 4) {
        case 0:
            pages.append(Plain(id: random.int(below: .max), words: words, stars: 0))
            realm.create(Page.self, value: [pages[pages.count - 1].id, body as Any, 0])
        case 1: (pages[place].words, stored[place].body) = (words, body)
        case 2: (pages[place].stars, stored[place].stars) = (place % 3, place % 3)
        default:
            pages.remove(at: place)
            realm.delete(stored[place])
        }
    }

    @Test(arguments: [(1, 12), (2, 40), (3, 560)]) func resultsAndNotificationsAgreeWithAnArray(seed: UInt64, size: Int)
        async throws
    {
        try await onNewThread {
            var random = SeededRandom(seed: seed)
            let fixture = try Fixture(Page.self)
            let realm = try fixture.open()
            let all = realm.objects(Page.self)
            var pages: [Plain] = []
            try realm.write { for _ in 0..<size { Self.edit(realm, &pages, adding: true, &random) } }
            let watched = (0..<3).map { _ in Self.search(&random) }
            let whole = watched.map { Replay(all.search(\.body, for: $0.text), id: \.id) }
            let best = watched.map {
                Replay(all.search(\.body, for: $0.text).where { $0.stars < 2 }.limit(5), id: \.id)
            }
            let unranked = watched.map { Replay(all.filter("body TEXT %@", $0.text), id: \.id) }
            for round in 0..<(size > 100 ? 4 : 25) {
                let before = pages
                realm.beginWrite()
                for _ in 0...random.int(below: 3) { Self.edit(realm, &pages, adding: pages.count < 3, &random) }
                let search = Self.search(&random)
                #expect(
                    all.search(\.body, for: search.text).map(\.id) == search.answer(in: pages).map(\.id),
                    "\(search.text)")
                if random.oneIn(5) {
                    realm.cancelWrite()
                    pages = before
                } else {
                    try realm.commitWrite()
                }
                realm.refresh()
                for (place, search) in watched.enumerated() {
                    let expected = search.answer(in: pages)
                    let ids = Set(expected.map(\.id))
                    #expect(whole[place].ids == expected.map(\.id), "round \(round): \(search.text)")
                    #expect(
                        best[place].ids == expected.filter { $0.stars < 2 }.prefix(5).map(\.id),
                        "round \(round): \(search.text)")
                    #expect(
                        unranked[place].ids == pages.map(\.id).filter(ids.contains), "round \(round): \(search.text)")
                }
            }
            #expect(try fixture.faults() == [])
        }
    }
}
