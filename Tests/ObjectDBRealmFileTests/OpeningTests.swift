import Foundation
import ObjectDB
import Synchronization
import TestSupport
import Testing

/// Programs open the files that they wrote with Realm.
@Suite struct RealmFileOpeningTests {
    final class Memo: EmbeddedObject {
        @Persisted var content: String
        @Persisted var registrationDate: Date
        @Persisted var editDate: Date
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    private func configuration(_ url: URL, key: Data? = nil, readOnly: Bool = false, version: UInt64 = 5)
        -> Realm.Configuration
    {
        Realm.Configuration(
            fileURL: url, encryptionKey: key, readOnly: readOnly, schemaVersion: version, objectTypes: [Memo.self])
    }

    private func names(in configuration: Realm.Configuration) throws -> [String] {
        try Realm(configuration: configuration).dynamicObjects("Folder").compactMap { $0["name"] as? String }
    }

    private func message(of body: () throws -> Any) -> String {
        do { _ = try body() } catch { return error.localizedDescription }
        return ""
    }

    @Test(arguments: [0, 3, 5]) func theExampleMigratesEachOfItsOldFiles(version: Int) async throws {
        let url = try Sample("folders-v\(version)").copy(to: directory)
        #expect(try schemaVersionAtURL(url) == version && directory.contents() == [url.lastPathComponent])
        let run = try await Command.run(product: "folders", ["--file", url.path, "list"])
        #expect(run.status == 0 && run.errors.contains("The original is kept as"), "\(run.errors)")
        try checkFolders(at: url, allFavorites: version == 0)
        #expect(
            try Data(contentsOf: url.appendingPathExtension("original"))
                == Data(contentsOf: Sample("folders-v\(version)").url))
        #expect(try schemaVersionAtURL(url) == 5)
    }

    /// A file from before there were favorites has only those. The others keep what they had.
    private func checkFolders(at url: URL, allFavorites: Bool) throws {
        let realm = try Realm(configuration: configuration(url))
        let folders = Array(realm.dynamicObjects("Folder"))
        let names = ["Groceries", "Travel", "", "読書リスト"]
        #expect(folders.map { $0["name"] as? String } == names)
        #expect(folders.map { $0["favorite"] as? Bool } == [true, allFavorites, true, allFavorites])
        #expect(folders.map { $0["nameDescription"] as? String } == names.map { "About \($0)" })
        #expect(folders.map { ($0["id"] as? ObjectId)?.stringValue } == (0..<4).map { "65a1b2c3d4e5f6a7b8c9d0e\($0)" })
        let properties = try #require(folders.first).objectSchema.properties.map(\.name)
        #expect(properties.sorted() == ["detail", "favorite", "id", "memo", "name", "nameDescription"])
        let titles = folders.map { Array($0.dynamicList("detail")).compactMap { $0["title"] as? String } }
        #expect(
            titles == [["Item 0.0", "Item 0.2"], ["Item 1.0", "Item 1.1", "Item 1.2", "Item 1.3"], [], ["Item 3.0"]])
        let memos = folders.map { $0["memo"] as? ObjectBase }
        #expect(memos.map { ($0?["content"] as? String)?.prefix(6) } == ["Memo 0", "Book t", nil, "Memo 3"])
        #expect(memos[0]?["registrationDate"] as? Date == Date(timeIntervalSince1970: 1_700_000_000.25))
    }

    @Test func threadsConvertOnceAndAnEarlierOriginalIsKept() async throws {
        let url = try Sample("folders-v5").copy(to: directory)
        try Data("earlier".utf8).write(to: url.appendingPathExtension("original"))
        let ends = Mutex(0)
        var configuration = configuration(url)
        configuration.conversionProgress = { fraction in ends.withLock { $0 += fraction == 0.7 ? 1 : 0 } }
        DispatchQueue.concurrentPerform(iterations: 4) { [configuration] _ in
            #expect((try? names(in: configuration))?.count == 4)
        }
        #expect(ends.withLock { $0 } == 1)
        #expect(try directory.contents().filter { $0.contains("original") }.count == 2)
        #expect(try Data(contentsOf: url.appendingPathExtension("original")) == Data("earlier".utf8))
    }

    @Test func processesConvertOnceThoughTheFirstToTryAreKilled() async throws {
        let url = try Sample("folders-v5").copy(to: directory)
        let marks = try TemporaryDirectory()
        await withTaskGroup(of: Void.self) { group in
            for _ in 0..<5 {
                group.addTask { [place = marks.url] in
                    await #expect(processExitsWith: .success) { [url = url as URL, place = place as URL] in
                        try RealmFileOpeningTests.addFolder(to: url, marks: place)
                    }
                }
            }
        }
        #expect(try marks.contents().count { $0.hasPrefix("try") } == 3)
        #expect(try names(in: configuration(url)).dropFirst(4) == ["new", "new", "new"])
        #expect(try directory.contents().sorted() == ["", "-lock", ".original"].map { url.lastPathComponent + $0 })
        #expect(
            try Data(contentsOf: url.appendingPathExtension("original")) == Data(contentsOf: Sample("folders-v5").url))
        #expect(try await Command.run(product: "objectdb", ["check", url.path]).status == 0)
    }

    /// One of five processes. The first to convert dies before its commit, and the second after it.
    private static func addFolder(to url: URL, marks: URL) throws {
        @Sendable func take(_ name: String) -> Int {
            (1...).first { mkdir(marks.appending(path: "\(name) \($0)").path, 0o700) == 0 } ?? 0
        }
        let number = Mutex<Int?>(nil)
        var configuration = Realm.Configuration(fileURL: url, schemaVersion: 5, objectTypes: [Memo.self])
        configuration.conversionProgress = { fraction in
            let number = number.withLock { number in
                number = number ?? take("try")
                return number
            }
            // Ending like this leaves what a kill would, with a status that tells it from a crash.
            if number == 1 || number == 2 && fraction == 1 { _exit(0) }
        }
        _ = take("ready")
        let (last, end) = (marks.appending(path: "ready 5").path, ContinuousClock.now + .seconds(60))
        while access(last, F_OK) != 0, .now < end { usleep(1000) }
        let realm = try Realm(configuration: configuration)
        let values: [String: Any] = ["id": ObjectId.generate(), "name": "new", "favorite": true, "nameDescription": ""]
        try realm.write { _ = realm.dynamicCreate("Folder", value: values) }
    }

    @Test func aConversionThatWasCutShortIsDoneAgain() throws {
        let url = try Sample("folders-v5").copy(to: directory)
        try FileManager.default.linkItem(at: url, to: url.appendingPathExtension("original"))
        try Data("half a draft".utf8).write(to: URL(filePath: url.path + "-new"))
        #expect(try names(in: configuration(url)).count == 4)
        #expect(try directory.contents().sorted() == ["", "-lock", ".original"].map { url.lastPathComponent + $0 })
    }

    @Test func aFullDiskLeavesTheFileToBeConvertedLater() async throws {
        let url = try Sample("collections").copy(to: directory)
        let tool = Command.buildDirectory.appending(path: "folders").path
        let run = try await Command.run(["prlimit", "--fsize=40000", tool, "--file", url.path, "list"])
        #expect(run.status == 1 && !run.errors.contains("damaged"), "\(run.errors)")
        #expect(
            try directory.contents() == [url.lastPathComponent]
                && Data(contentsOf: url) == Data(contentsOf: Sample("collections").url))
    }

    @Test(arguments: [true, false]) func readingOrSeedingLeavesTheFileUntouched(isSeed: Bool) throws {
        let url = try Sample("folders-v5").copy(to: directory)
        var configuration = configuration(isSeed ? directory.file("new") : url, readOnly: !isSeed)
        if isSeed { configuration.seedFilePath = url }
        #expect(try names(in: configuration).count == 4)
        #expect(try Data(contentsOf: url) == Data(contentsOf: Sample("folders-v5").url))
        #expect(try directory.contents().count == (isSeed ? 3 : 1))
    }

    @Test func emptyingInPlaceOfMigratingKeepsTheOriginal() throws {
        let url = try Sample("folders-v0").copy(to: directory)
        var configuration = configuration(url)
        configuration.deleteRealmIfMigrationNeeded = true
        #expect(try Realm(configuration: configuration).isEmpty)
        #expect(
            try Data(contentsOf: url.appendingPathExtension("original")) == Data(contentsOf: Sample("folders-v0").url))
    }

    @Test(.enabled(if: Sample.canEncrypt)) func anEncryptedFileStaysSoAndNeedsItsKey() throws {
        let url = try Sample("encrypted-copy").copy(to: directory)
        #expect(message { try names(in: configuration(url)) }.contains("no encryption key was given"))
        for half in [0, 63] {
            var key = Sample.key
            key[half] ^= 1
            #expect(message { try names(in: configuration(url, key: key)) }.contains("is not the one"))
        }
        #expect(try directory.contents().count == 1)
        #expect(
            try Realm(configuration: configuration(url, key: Sample.key, version: 8)).dynamicObjects("Secret").count > 8
        )
        #expect(try Data(contentsOf: url).firstRange(of: Data("Secret".utf8)) == nil)
    }

    @Test(
        arguments: [
            (20, 9, "format 9, which is too old"), (20, 99, "does not know"), (0, 0xf0, "damaged or cut short"),
            (nil, 0, "damaged or cut short"),
        ] as [(Int?, UInt8, String)])
    func aFileThatCannotBeReadSaysWhyAndStaysAsItIs(place: Int?, byte: UInt8, words: String) throws {
        var bytes = try Data(contentsOf: Sample("folders-v0").url)
        if let place { bytes[place] = byte } else { bytes.removeLast(2048) }
        try bytes.write(to: directory.file())
        #expect(message { try names(in: configuration(directory.file())) }.contains(words))
        #expect(try directory.contents().count == 1 && Data(contentsOf: directory.file()) == bytes)
    }

    @Test func aFileThatRealmHasOpenIsRefused() throws {
        let url = try Sample("folders-v5").copy(to: directory)
        let descriptor = open(url.path + ".lock", O_RDWR | O_CREAT | O_CLOEXEC, 0o600)
        defer { close(descriptor) }
        flock(descriptor, LOCK_SH)
        #expect(message { try names(in: configuration(url)) }.contains("Realm has it open"))
    }

    @Test func theToolImportsAndReadsARealmFile() async throws {
        let (old, new) = (Sample("links").url.path, directory.file().path)
        #expect(try await Command.run(product: "objectdb", ["import", new, old]).output.hasPrefix("Imported"))
        #expect(try await Command.run(product: "objectdb", ["check", new]).status == 0)
        for command in ["schema", "export"] {
            let direct = try await Command.run(product: "objectdb", [command, old]).output.split(separator: "\n")
            let imported = try await Command.run(product: "objectdb", [command, new]).output.split(separator: "\n")
            #expect(direct.count > 5 && direct.dropFirst() == imported.dropFirst())
        }
    }
}
