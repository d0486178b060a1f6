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
        let query = try await Command.run(
            product: "objectdb", ["query", url.path, "Folder", "favorite == true", "--count"])
        #expect(query.output == (version == 0 ? "4\n" : "2\n"))
        #expect(
            try Data(contentsOf: url.appendingPathExtension("original"))
                == Data(contentsOf: Sample("folders-v\(version)").url))
        #expect(try schemaVersionAtURL(url) == 5)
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
