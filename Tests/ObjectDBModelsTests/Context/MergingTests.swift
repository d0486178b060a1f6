import SwiftData
import TestSupport
import Testing

/// Saves that combine links: those of an insert with a stored object's, or those of two contexts.
@Suite struct MergingTests {
    @Model final class Feed {
        var posts: [Post] = []
        init() {}
    }

    @Model final class Post {
        @Attribute(.unique) var slug: String
        var feed: Feed?
        @Relationship(inverse: \Label.posts) var labels: [Label] = []
        init(_ slug: String) { self.slug = slug }
    }

    @Model final class Label {
        @Attribute(.unique) var name: String
        var posts: [Post] = []
        init(_ name: String) { self.name = name }
    }

    @Model final class Folder {
        #Unique<Folder>([\.name, \.parent])
        var name: String
        var parent: Folder?
        var children: [Folder] = []
        init(_ name: String, in parent: Folder?) { (self.name, self.parent) = (name, parent) }
    }

    @Test func replacingAListWithCollidingObjectsKeepsThem() throws {
        let (context, feed) = (try ModelContext.fresh(Feed.self), Feed())
        feed.posts = ["a", "b", "c"].map { Post($0) }
        try context.saved(feed)
        feed.posts = ["d", "c", "a"].map { Post($0) }
        try context.save()
        #expect(feed.posts.map(\.slug) == ["d", "c", "a"])
        #expect(try context.sibling.all(Post.self).map { $0.feed != nil } == [true, false, true, true])
    }

    @Test func replacingAManyToManyWithCollidingObjectsKeepsThem() throws {
        let (context, post) = (try ModelContext.fresh(Feed.self), Post("a"))
        post.labels = ["x", "y"].map { Label($0) }
        try context.saved(post)
        post.labels = ["y", "z"].map { Label($0) }
        try context.save()
        #expect(post.labels.map(\.name) == ["y", "z"])
        #expect(try context.sibling.all(Label.self).map(\.posts.count) == [0, 1, 1])
    }

    @Test func theLaterOfTwoCollidingInsertsChoosesTheOwner() throws {
        let (context, first, second) = (try ModelContext.fresh(Feed.self), Feed(), Feed())
        for feed in [second, first] { context.insert(feed) }
        first.posts = [Post("a")]
        second.posts = [Post("a")]
        try context.save()
        #expect(first.posts.isEmpty && second.posts.map(\.feed) == [second])
    }

    @Test func aMovedObjectIsNotMergedWithItsSuccessor() throws {
        let context = try ModelContext.fresh(Folder.self)
        let (home, attic) = (Folder("home", in: nil), try context.saved(Folder("attic", in: nil)))
        let old = try context.saved(Folder("a", in: home))
        old.parent = attic
        let new = try context.saved(Folder("a", in: home))
        #expect(old.id != new.id && attic.children == [old] && home.children == [new])
    }

    @Test func collidingInsertsMergeWhateverTheirOrder() throws {
        let context = try ModelContext.fresh(Folder.self)
        let root = Folder("root", in: nil)
        let leaves = (0..<2).map { _ in Folder("b", in: Folder("a", in: root)) }
        try context.saved(leaves[0])
        #expect(try context.sibling.all(Folder.self).map(\.name) == ["root", "a", "b"])
        #expect(root.children.map(\.children.count) == [1] && leaves[0].id == leaves[1].id)
    }

    @Test(arguments: [true, false]) func aMergedInsertKeepsItsHashAndItsIdentifierStillLeadsToIt(isHeld: Bool) throws {
        let context = try ModelContext.fresh(Feed.self)
        var first: Label? = try context.saved(Label("a"))
        let (stored, again) = (first?.id, Label("a"))
        if !isHeld { first = nil }
        let (earlier, hash, selection) = (again.id, again.hashValue, Set([again]))
        try context.saved(again)
        #expect(again.hashValue == hash && selection.contains(again) && again.id == stored)
        for context in [context, context.sibling] {
            #expect(context.model(for: earlier).persistentModelID == stored)
            #expect(try context.fetchCount(FetchDescriptor(predicate: #Predicate<Label> { $0.id == earlier })) == 1)
        }
    }

    @Test func aSavedListShowsWhatAnotherContextAdded() throws {
        let first = try ModelContext.fresh()
        let (shelf, second) = (try first.saved(Shelf("s")), first.sibling)
        shelf.books.append(Book("a"))
        try second.all(Shelf.self)[0].books.append(Book("b"))
        try second.save()
        #expect(shelf.name == "s")
        try first.save()
        #expect(shelf.books.map(\.title) == ["a", "b"])
    }

    @Test func undoKeepsWhatAnotherContextDidToAList() throws {
        let (first, shelf, manager) = (try ModelContext.fresh(), Shelf("s"), UndoManager())
        shelf.books = [Book("kept"), Book("taken")]
        try first.saved(shelf)
        first.undoManager = manager
        shelf.books.append(Book("undone"))
        try first.save()
        let second = first.sibling
        try second.all(Shelf.self)[0].books[1] = Book("added")
        try second.save()
        manager.undo()
        try first.save()
        #expect(try second.all(Shelf.self)[0].books.map(\.title) == ["kept", "added"])
        manager.redo()
        #expect(shelf.books.map(\.title) == ["kept", "added", "undone"])
    }

    @Test func aCascadeReachesWhatAnotherContextAdded() throws {
        let (first, shelf) = (try ModelContext.fresh(), Shelf("s"))
        shelf.books = [Book("spared")]
        try first.saved(shelf).books = []
        first.delete(shelf)
        let second = first.sibling
        try second.all(Shelf.self)[0].books.append(Book("late"))
        try second.save()
        try first.save()
        #expect(try second.all(Book.self).map(\.title) == ["spared"])
    }
}
