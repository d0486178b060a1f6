import SwiftData
import TestSupport
import Testing

struct InheritedSearchTests {
    @Model class Post {
        @Attribute(.fullText) var title: String
        var shelf: Int

        init(_ title: String, shelf: Int) {
            self.title = title
            self.shelf = shelf
        }
    }

    @Model final class Review: Post {
        @Attribute(.fullText) var verdict: String

        init(_ title: String, verdict: String) {
            self.verdict = verdict
            super.init(title, shelf: 1)
        }
    }

    @Test(arguments: [false, true]) func searchesAndGroupsKeepToTheirClass(saved: Bool) throws {
        let directory = try TemporaryDirectory()
        let container = try ModelContainer(
            for: Post.self, Review.self, configurations: ModelConfiguration(url: directory.file()))
        let context = ModelContext(container)
        context.insert(Post("tea", shelf: 1))
        context.insert(Post("milk", shelf: 2))
        context.insert(Review("green tea", verdict: "bitter"))
        context.insert(Review("coffee", verdict: "not tea"))
        if saved { try context.save() }
        func titles<T: Post>(_ descriptor: FetchDescriptor<T>) throws -> [String] {
            try context.fetch(descriptor).map(\.title)
        }
        #expect(try titles(FetchDescriptor<Post>().searching(\.title, for: "tea")) == ["tea", "green tea"])
        #expect(try titles(FetchDescriptor<Review>().searching(\.title, for: "tea")) == ["green tea"])
        #expect(try titles(FetchDescriptor<Review>().searching(\.verdict, for: "tea")) == ["coffee"])
        #expect(try context.fetchGroups(by: \Post.shelf).map(\.count) == [3, 1])
        #expect(try context.fetchGroups(by: \Review.shelf).map(\.count) == [2])
    }
}
