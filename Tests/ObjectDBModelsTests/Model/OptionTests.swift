import SwiftData
import TestSupport
import Testing

@Suite struct ModelOptionTests {
    final class Reverser: ValueTransformer {
        override func transformedValue(_ value: Any?) -> Any? { (value as? String).map { Data($0.utf8.reversed()) } }

        override func reverseTransformedValue(_ value: Any?) -> Any? {
            (value as? Data).map { String(decoding: $0.reversed(), as: UTF8.self) }
        }
    }

    @Model final class Album {
        @Attribute(.spotlight, .allowsCloudEncryption, .preserveValueOnDeletion) var name = ""
        @Attribute(.transformable(by: "reverser")) var motto: String?
        @Attribute(.transformable(by: "unregistered")) var secret: String?
        @Attribute(.externalStorage) var art: Data?
        @Attribute(originalName: "opener") var single: Song?
        @Relationship(minimumModelCount: 2) var songs: [Song] = [Song(), Song()]
        init() {}
    }

    @Model final class Song: Codable {
        init() {}
        init(from decoder: any Decoder) {}
        func encode(to encoder: any Encoder) {}
    }

    @Test func aTransformerIsFoundByName() throws {
        ValueTransformer.setValueTransformer(Reverser(), forName: NSValueTransformerName("reverser"))
        let (context, album) = (try ModelContext.fresh(Album.self), Album())
        (album.motto, album.secret) = ("abc", "def")
        #expect(failure { try context.saved(album) }.contains("not registered"))
        album.secret = nil
        try context.save()
        #expect(try context.sibling.all(Album.self).map(\.motto) == ["abc"])
    }

    @Test func aMinimumCountIsChecked() throws {
        let context = try ModelContext.fresh(Album.self)
        context.delete(try context.saved(Album()).songs[0])
        #expect(failure { try context.save() }.contains("'Album.songs' must hold at least 2"))
    }

    @Test func aCodableModelIsLinkedEvenAsAnAttribute() throws {
        let (context, album) = (try ModelContext.fresh(Album.self), Album())
        album.single = album.songs[1]
        try context.saved(album)
        #expect(try context.sibling.all(Album.self)[0].single?.id == album.songs[1].id)
    }

    @Test(arguments: [true, false]) func aFetchLoadsWhatItIsAskedTo(isEager: Bool) throws {
        let (context, album) = (try ModelContext.fresh(Album.self), Album())
        album.art = Data([1])
        let (song, reader) = (try context.saved(album).songs[0].id, context.sibling)
        var descriptor = FetchDescriptor<Album>()
        descriptor.propertiesToFetch = isEager ? [\.art] : []
        descriptor.relationshipKeyPathsForPrefetching = isEager ? [\.songs] : []
        let fetched = try reader.fetch(descriptor)[0]
        #expect((reader.registeredModel(for: song) as Song? != nil) == isEager)
        // Only a value that was loaded can outlive its row.
        try context.container.erase()
        #expect(fetched.art == (isEager ? Data([1]) : nil))
    }

    struct Sleeve: Codable, Equatable {
        var text: String
    }

    @Model final class Recording {
        @Attribute(.externalStorage) var samples: [Double]
        @Attribute(.externalStorage) var sleeve: Sleeve
        var credits: [String: String]
        var genre: Library.Genre

        init() { (samples, sleeve, credits, genre) = ([1], Sleeve(text: "a"), ["b": "c"], .poetry) }
    }

    @Test func requiredValuesStayReadableOnceTheirRowIsGone() throws {
        let context = try ModelContext.fresh(Recording.self)
        let id = try context.saved(Recording()).persistentModelID
        let fetched = try context.sibling.all(Recording.self)[0]
        try context.container.erase()
        #expect(fetched.isDeleted && fetched.samples == [] && fetched.sleeve.text == "a" && fetched.genre == .poetry)
        let missing = try #require(context.sibling.model(for: id) as? Recording)
        #expect(missing.samples == [] && missing.credits == [:] && missing.genre == .novel)
    }

    @Test func aMissingObjectTrapsWhereNothingCanStandIn() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let missing = try ModelContext.fresh(Recording.self).model(for: Recording().persistentModelID)
            _ = (missing as? Recording)?.sleeve
        }
        #expect(trapMessage(result).contains("'Recording.sleeve' was read while it has no value. Check isDeleted"))
    }

    @Test func aGroupContainerNamesTheDirectory() {
        let url = ModelConfiguration("notes", groupContainer: .identifier("group.example")).url
        #expect(url.path == URL.applicationSupportDirectory.path + "/group.example/notes.store")
    }
}
