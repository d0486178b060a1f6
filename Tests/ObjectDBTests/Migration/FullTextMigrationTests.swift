import ObjectDB
import Testing

struct FullTextMigrationTests {
    enum Plain {
        final class Post: Object {
            @Persisted var body: String
        }
    }

    enum Indexed {
        final class Post: Object {
            @Persisted(fullText: true, indexed: true) var body: String
        }
    }

    enum Renamed {
        final class Post: Object {
            @Persisted(fullText: true) var text: String
            @Persisted(fullText: true) var title: String = "No title"
        }
    }

    private let releases: Releases

    init() throws {
        releases = try Releases()
        try releases.start(with: Plain.Post.self, [["green tea"], ["black tea"], ["coffee"]])
    }

    @Test func declaringTheIndexBuildsItAndRemovingItDropsIt() throws {
        do {
            let posts = try releases.open(0, [Indexed.Post.self]).objects(Indexed.Post.self)
            #expect(posts.search(\.body, for: "tea").explain().hasPrefix("Find 2 rows in the index"))
            #expect(posts.where { $0.body == "coffee" }.explain().hasPrefix("Find 1 row in the index"))
        }
        let found = try releases.open(0, [Plain.Post.self]).objects(Plain.Post.self).search(\.body, for: "tea")
        #expect(found.explain().hasPrefix("Scan"))
        #expect(found.count == 2)
    }

    @Test func theIndexFollowsRenamesEditsAndDefaults() throws {
        _ = try releases.open(0, [Indexed.Post.self])
        let realm = try releases.open(1, [Renamed.Post.self]) { migration in
            migration.renameProperty(onType: "Post", from: "body", to: "text")
            migration.enumerateObjects(ofType: "Post") { old, new in
                if old?["body"] as? String == "coffee" { new?["text"] = "mint tea" }
            }
        }
        let posts = realm.objects(Renamed.Post.self)
        #expect(posts.search(\.text, for: "tea").explain().hasPrefix("Find 3 rows in the index"))
        #expect(posts.search(\.text, for: "coffee").isEmpty)
        try realm.write { posts[0].title = "Sencha" }
        #expect(posts.search(\.title, for: "title").explain().hasPrefix("Find 2 rows in the index"))
    }
}
