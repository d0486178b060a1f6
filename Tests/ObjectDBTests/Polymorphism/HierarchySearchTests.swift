import ObjectDB
import TestSupport
import Testing

private enum Apart {
    class Post: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(fullText: true) var title: String
        @Persisted var shelf: Int
    }

    final class Review: Post {
        @Persisted(fullText: true) var verdict: String
        @Persisted var stars: Int
    }
}

private class Post: Object {
    @Persisted(primaryKey: true) var id: Int
    @Persisted(fullText: true) var title: String
    @Persisted var shelf: Int

    override class func isPolymorphic() -> Bool { true }
}

private final class Review: Post {
    @Persisted(fullText: true) var verdict: String
    @Persisted var stars: Int
}

/// Searches, groups, sorts and column reads over the classes of one table.
@MainActor struct HierarchySearchTests {
    private static let words = ["tea", "green", "milk", "Teapot", "é2", "e10"]
    private let releases: Releases

    init() throws {
        releases = try Releases()
    }

    private func check(_ realm: Realm) {
        let (posts, reviews) = (realm.objects(Post.self), realm.objects(Review.self))
        let all = Array(posts)
        let plain = all.compactMap { $0 as? Review }
        for word in Self.words {
            func has(_ text: String) -> Bool { text.split(separator: " ").contains(word[...]) }
            #expect(Set(posts.search(\.title, for: word)) == Set(all.filter { has($0.title) }))
            #expect(Set(reviews.search(\.title, for: word)) == Set(plain.filter { has($0.title) }))
            #expect(reviews.search(\.title, for: word).limit(3).count == min(3, plain.count { has($0.title) }))
            #expect(Set(reviews.search(\.verdict, for: word)) == Set(plain.filter { has($0.verdict) }))
            #expect(Array(posts.filter("Review.verdict TEXT %@", word)) == plain.filter { has($0.verdict) })
        }
        #expect(posts.grouped(by: \.shelf).reduce(0) { $0 + $1.count } == all.count)
        let shelves = Dictionary(grouping: plain, by: \.shelf).sorted { $0.key < $1.key }
        #expect(
            reviews.grouped(by: \.shelf).map { [$0.key, $0.count, $0.sum(of: \.stars)] }
                == shelves.map { [$0.key, $0.value.count, $0.value.reduce(0) { $0 + $1.stars }] })
        #expect(reviews.grouped(by: \.stars).map(\.key) == Set(plain.map(\.stars)).sorted())
        #expect(reviews.values(of: \.id, \.stars).map { [$0, $1] } == plain.map { [$0.id, $0.stars] })
    }

    @Test(arguments: 1...3) func theyAgreeWithAnArrayAfterOptingInAndUnderRandomWrites(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        func text() -> String { (0..<3).map { _ in random.pick(Self.words) }.joined(separator: " ") }
        try releases.write(0, [Apart.Post.self, Apart.Review.self]) { realm in
            for id in 0..<20 {
                realm.create(Apart.Post.self, value: [id, text(), id % 5])
                realm.create(Apart.Review.self, value: [id + 20, text(), id % 3, text(), id % 4])
            }
        }
        let realm = try releases.open(1, [Review.self])
        let frozen = realm.freeze()
        let found = realm.objects(Review.self).search(\.verdict, for: "tea")
        var heard: [Int] = []
        let token = found.observe { _ in heard = found.map(\.id) }
        defer { token.invalidate() }
        check(realm)
        for id in 40..<55 {
            try realm.write {
                let post = random.pick(Array(realm.objects(Post.self)))
                switch random.int(below: 4) {
                case 0: realm.create(Post.self, value: [id, text(), id % 7])
                case 1: realm.create(Review.self, value: [id, text(), id % 3, text(), id % 4])
                case 2: realm.delete(post)
                default:
                    post.title = text()
                    (post as? Review)?.verdict = text()
                }
                check(realm)
            }
        }
        try realm.write { _ = realm.create(Review.self, value: [99, "", 0, "tea", 5]) }
        realm.refresh()
        #expect(heard == found.map(\.id) && heard.contains(99))
        check(realm)
        check(frozen)
        #expect(frozen.objects(Post.self).count == 40)
        #expect(try faults(at: releases.url) == [])
    }
}
