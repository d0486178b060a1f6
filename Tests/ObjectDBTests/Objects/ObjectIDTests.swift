import ObjectDB
import TestSupport
import Testing

/// Each helper closes its file again, so that the file can be moved.
@Suite struct ObjectIDTests {
    final class Memo: Object {
        @Persisted var text: String
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    func open(_ name: String, seed: String? = nil, compacting: Bool = false) throws -> Realm {
        try Realm(
            configuration: Realm.Configuration(
                fileURL: directory.file(name), shouldCompactOnLaunch: { _, _ in compacting }, objectTypes: [Memo.self],
                seedFilePath: seed.map(directory.file)))
    }

    @discardableResult
    func add(_ text: String, to name: String, seed: String? = nil) throws -> ObjectID {
        let realm = try open(name, seed: seed)
        return try #require(try realm.write { realm.create(Memo.self, value: [text]).objectID })
    }

    func text(of id: ObjectID, in name: String) throws -> String? {
        try open(name).object(ofType: Memo.self, id: id)?.text
    }

    func firstID(in name: String) throws -> ObjectID? { try open(name).objects(Memo.self).first?.objectID }

    func copy(_ name: String, to other: String) throws { try open(name).writeCopy(toFile: directory.file(other)) }

    func move(_ name: String, to other: String) {
        #expect(rename(directory.file(name).path, directory.file(other).path) == 0)
    }

    @Test func filesFromOneSeedDoNotShareIDs() throws {
        let seeded = try add("seeded", to: "seed")
        let mine = try add("mine", to: "first", seed: "seed")
        let theirs = try add("theirs", to: "second", seed: "seed")
        #expect(mine != theirs)
        #expect(try text(of: mine, in: "first") == "mine")
        #expect(try text(of: mine, in: "second") == nil)
        #expect(try text(of: seeded, in: "first") == nil)
        #expect(try firstID(in: "first") != firstID(in: "second"))
    }

    @Test func aCopyDoesNotShareIDsWithItsOriginal() throws {
        let before = try add("before", to: "original")
        try copy("original", to: "copy")
        let after = try add("after", to: "original")
        let other = try add("other", to: "copy")
        #expect(try text(of: before, in: "copy") == nil)
        #expect(try text(of: after, in: "copy") == nil)
        #expect(try text(of: other, in: "original") == nil)
    }

    @Test func idsOutliveCompactionAndMoving() throws {
        let id = try add("kept", to: "here")
        _ = try open("here", compacting: true)
        move("here", to: "there")
        #expect(try text(of: id, in: "there") == "kept")
    }

    @Test func aRestoredBackupKnowsOnlyTheIDsFromBeforeIt() throws {
        let before = try add("before", to: "original")
        try copy("original", to: "backup")
        let lost = try add("lost", to: "original")
        move("backup", to: "original")
        try add("in the lost one's row", to: "original")
        #expect(try text(of: before, in: "original") == "before")
        #expect(try firstID(in: "original") == before)
        #expect(try text(of: lost, in: "original") == nil)
    }

    @Test func aBackupCanBeRestoredAsASeed() throws {
        let id = try add("kept", to: "original")
        try copy("original", to: "backup")
        try FileManager.default.removeItem(at: directory.file("original"))
        _ = try open("original", seed: "backup")
        #expect(try text(of: id, in: "original") == "kept")
    }

    @Test func aFileThatWasRestoredTwiceCanBeMovedButNotCopied() throws {
        let id = try add("kept", to: "original")
        for _ in 0..<2 {
            try copy("original", to: "backup")
            move("backup", to: "original")
            try add("more", to: "original")
        }
        move("original", to: "moved")
        try copy("moved", to: "copy")
        #expect(try text(of: id, in: "moved") == "kept")
        #expect(try text(of: id, in: "copy") == nil)
    }
}
