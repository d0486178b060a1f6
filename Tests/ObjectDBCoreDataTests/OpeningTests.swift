import ObjectDBCore
import SwiftData
import Synchronization
import TestSupport
import Testing

/// What becomes of a store's files.
@Suite(.needsSQLite) struct StoreOpeningTests {
    @Model final class Note {
        var text: String = ""
        init() {}
    }

    /// Its two notes are in the `-wal` file alone.
    private static func loggedNotes() throws -> MadeStore {
        let store = try MadeStore(
            entities: ["Note"], tables: ["ZNOTE": "ZTEXT VARCHAR"], model: [.entity("Note", [.attribute("text", 700)])])
        try store.log(["INSERT INTO ZNOTE VALUES (1, 1, 1, 'first')", "INSERT INTO ZNOTE VALUES (2, 1, 1, 'second')"])
        return store
    }

    private static func texts(in configuration: ModelConfiguration) throws -> [String] {
        try ModelContext(ModelContainer(for: Note.self, configurations: configuration)).all(Note.self).map(\.text)
    }

    private let notes = ["first", "second"]

    @Test func theLogIsReadAndKeptWithTheOriginal() async throws {
        let store = try Self.loggedNotes()
        let before = try ["", "-wal"].map { try Data(contentsOf: store.companion($0)) }
        #expect(try Self.texts(in: ModelConfiguration(url: store.url)) == notes)
        #expect(
            try store.directory.contents() == ["", "-lock", ".original", ".original-wal"].map { "default.store" + $0 })
        let again = try await store.imported(from: store.companion(".original"))
        #expect(try Self.texts(in: ModelConfiguration(url: again)) == notes)
        #expect(try [".original", ".original-wal"].map { try Data(contentsOf: store.companion($0)) } == before)
    }

    @Test func anEmptyStoreWithoutItsLogIsWarnedOf() async throws {
        let store = try Self.loggedNotes()
        try FileManager.default.removeItem(at: store.companion("-wal"))
        let run = try await Command.run(
            product: "objectdb", ["import", store.directory.file("new").path, store.url.path])
        #expect(run.output == "Imported 0 objects.\n" && run.errors.contains("no -wal file"))
    }

    @Test func aWriteThatWasInterruptedIsRolledBack() throws {
        let store = try MadeStore(
            entities: ["Note"], tables: ["ZNOTE": "ZTEXT VARCHAR"], rows: ["ZNOTE VALUES (1, 1, 1, 'kept')"])
        let files = [store.url, store.companion("-journal")]
        let writer = try store.run([
            "PRAGMA cache_size = 1", "BEGIN", "UPDATE ZNOTE SET ZTEXT = hex(zeroblob(99000))",
            "INSERT INTO ZNOTE SELECT 2, 1, 1, ZTEXT FROM ZNOTE",
        ])
        let contents = try files.map { try Data(contentsOf: $0) }
        _ = consume writer
        for (file, data) in zip(files, contents) { try data.write(to: file) }
        #expect(try Self.texts(in: ModelConfiguration(url: store.url)) == ["kept"])
    }

    @Test func readingLeavesTheStoreUntouched() throws {
        let store = try Self.loggedNotes()
        let configuration = ModelConfiguration(url: store.url, allowsSave: false)
        #expect(try Self.texts(in: configuration) == notes)
        try store.expectRefusal("allowsSave") {
            try ModelContainer(for: Note.self, configurations: configuration).erase()
        }
        #expect(try store.directory.contents() == ["default.store", "default.store-wal"])
    }

    @Test(.enabled(if: (try? EncryptionKey(Data(count: 64))) != nil)) func aKeyEncryptsTheNewFile() throws {
        let store = try Self.loggedNotes()
        #expect(try Self.texts(in: ModelConfiguration(url: store.url, encryptionKey: Data(0..<64))) == notes)
        #expect(try Data(contentsOf: store.url).firstRange(of: Data("second".utf8)) == nil)
    }

    @Test func threadsConvertOnceAndReportProgress() throws {
        let store = try Self.loggedNotes()
        let fractions = Mutex<[Double]>([])
        var configuration = ModelConfiguration(url: store.url)
        configuration.conversionProgress = { fraction in fractions.withLock { $0.append(fraction) } }
        DispatchQueue.concurrentPerform(iterations: 4) { [configuration] _ in
            #expect((try? Self.texts(in: configuration)) == notes)
        }
        let reported = fractions.withLock { $0 }
        #expect(reported == reported.sorted() && reported.first == 0.35 && reported.last == 1)
        #expect(try !store.directory.contents().contains("default.store.original-2"))
    }

    @Test(arguments: [[], [""], ["-wal"], ["", "-wal"]]) func aConversionThatWasCutShortIsDoneAgain(kept: [String])
        throws
    {
        let store = try Self.loggedNotes()
        for suffix in kept {
            try FileManager.default.linkItem(at: store.companion(suffix), to: store.companion(".original" + suffix))
        }
        try Data("half a draft".utf8).write(to: store.companion("-new"))
        #expect(try Self.texts(in: ModelConfiguration(url: store.url)) == notes)
        #expect(
            try store.directory.contents() == ["", "-lock", ".original", ".original-wal"].map { "default.store" + $0 })
    }

    @Test func anEarlierOriginalsLogIsNotJoinedToThisOne() throws {
        let store = try Self.loggedNotes()
        try Data("earlier".utf8).write(to: store.companion(".original-wal"))
        #expect(try Self.texts(in: ModelConfiguration(url: store.url)) == notes)
        #expect(
            try store.directory.contents().suffix(3) == ["-2", "-2-wal", "-wal"].map { "default.store.original" + $0 })
    }

    @Test func aStoreThatSQLiteHasOpenIsNotReplaced() throws {
        let store = try Self.loggedNotes()
        let user = try store.run(["SELECT * FROM ZNOTE"])
        // This lock, unlike SQLite's own, outlasts the closing of other descriptors in this process.
        let handle = try FileHandle(forReadingFrom: store.url)
        var lock = flock(l_type: Int16(F_RDLCK), l_whence: 0, l_start: 0x4000_0002, l_len: 510, l_pid: 0)
        let setOpenFileLock: Int32 = 37
        try #require(fcntl(handle.fileDescriptor, setOpenFileLock, &lock) == 0)
        try store.expectRefusal("SQLite has it open") { try store.open(Note.self) }
        withExtendedLifetime((user, handle)) {}
    }

    @Test func aFullDiskLeavesTheStoreToBeConvertedLater() async throws {
        await #expect(processExitsWith: .success) {
            let store = try Shop.store(recordsModel: true)
            for limit in [10_000, 100_000] {
                limitFileSize(to: limit)
                let error = try store.expectRefusal { try store.open(Shop.Order.self) }
                #expect(error?.reason != .damaged)
            }
            limitFileSize(to: nil)
            #expect(try store.open(Shop.Order.self).all(Shop.Order.self).count == 3)
        }
    }

    @Test(arguments: [
        ("", 50, "no header"), ("", 5000, "whole number of pages"), ("", 8192, "shorter than it says"),
        ("-wal", 20, "wrong header"), ("-wal", 6000, "within a page"), ("-wal", 4160, "within a page"),
    ])
    func aCutFileIsRefused(suffix: String, length: Int, words: String) throws {
        let store = try Self.loggedNotes()
        try Data(contentsOf: store.companion(suffix)).prefix(length).write(to: store.companion(suffix))
        #expect(
            try store.expectRefusal("damaged or cut short", words) { try store.open(Note.self) }?.reason == .damaged)
    }

    @Test(arguments: [("", 4096, "damaged"), ("-wal", 8000, "latest commits"), ("-wal", 26, "latest commits")])
    func aChangedByteIsRefused(suffix: String, offset: Int, words: String) throws {
        let store = try Self.loggedNotes()
        var bytes = try Data(contentsOf: store.companion(suffix))
        bytes[offset] ^= 0x40
        try bytes.write(to: store.companion(suffix))
        try store.expectRefusal(words) { try store.open(Note.self) }
    }
}
