import ObjectDB
import Synchronization
import TestSupport
import Testing

struct RealmFilesTests {
    final class Page: Object {
        @Persisted(primaryKey: true) var number: Int
        @Persisted var text: String
        @Persisted var next: Page?
        @Persisted var marks: List<Int>
    }

    private let fixture: Fixture

    init() throws {
        fixture = try Fixture(Page.self)
    }

    private static func add(_ numbers: Range<Int>, to realm: Realm) throws {
        try realm.write {
            for number in numbers { realm.create(Page.self, value: [number, String(repeating: "p", count: 2000)]) }
        }
    }

    private func open(_ url: URL) throws -> Realm {
        try Realm(configuration: Realm.Configuration(fileURL: url, objectTypes: [Page.self]))
    }

    @Test func aCopyBesideAWriterIsOneWholeVersion() async throws {
        let realm = try fixture.open()
        async let writer: Void = onNewThread {
            for batch in 0..<30 { try Self.add(10 * batch..<10 * batch + 10, to: fixture.open()) }
        }
        for number in 0..<10 {
            let url = fixture.directory.file("copy\(number)")
            realm.refresh()
            try realm.writeCopy(toFile: url)
            let count = realm.objects(Page.self).count
            #expect(try open(url).objects(Page.self).map(\.number) == Array(0..<count) && count % 10 == 0)
            #expect(permissions(url.path) == 0o600)
        }
        try await writer
    }

    @Test func aCopyReplacesNothingAndIgnoresNoSetting() throws {
        let realm = try makeRealm(Page.self)
        try Self.add(0..<3, to: realm)
        #expect(throws: Realm.Error.self) { try realm.writeCopy(toFile: fixture.url, encryptionKey: Data(count: 32)) }
        expectError(.fileNotFound) { try realm.writeCopy(toFile: fixture.directory.file("missing/copy")) }
        expectError(.invalidInput) { try realm.writeCopy(configuration: realm.configuration) }
        try realm.writeCopy(configuration: fixture.configuration)
        expectError(.fileExists, mentioning: fixture.url.path) { try realm.writeCopy(toFile: fixture.url) }
        #expect(try fixture.directory.contents() == ["test.realm"])
        #expect(try fixture.open().objects(Page.self).count == 3)
    }

    @Test func filesAreDeletedOnlyWhenNoOneHasThemOpen() async throws {
        #expect(try !Realm.fileExists(for: fixture.configuration) && !Realm.deleteFiles(for: fixture.configuration))
        do {
            let realm = try fixture.open()
            expectError(.alreadyOpen) { try Realm.deleteFiles(for: fixture.configuration) }
            await #expect(processExitsWith: .success) { [url = fixture.url as URL] in
                expectError(.alreadyOpen) { try Realm.deleteFiles(for: Realm.Configuration(fileURL: url)) }
            }
            withExtendedLifetime(realm) {}
        }
        #expect(try Realm.fileExists(for: fixture.configuration) && Realm.deleteFiles(for: fixture.configuration))
        #expect(try fixture.directory.contents().isEmpty)
    }

    @Test func compactionOnLaunchIsOfferedOnlyForAClosedFile() throws {
        final class Offers: Sendable {
            let sizes = Mutex<[[Int]]>([])
        }
        let offers = Offers()
        var configuration = fixture.configuration
        configuration.shouldCompactOnLaunch = { total, used in
            offers.sizes.withLock { $0.append([total, used]) }
            return used < total / 2
        }
        do {
            let realm = try Realm(configuration: configuration)
            try Self.add(0..<500, to: realm)
            try realm.write { realm.delete(realm.objects(Page.self).filter { $0.number >= 5 }) }
            #expect(try Realm(configuration: configuration) == realm)
        }
        chmod(fixture.url.path, 0o640)
        let before = fileSize(fixture.url.path)
        #expect(try Realm(configuration: configuration).objects(Page.self).map(\.number) == [0, 1, 2, 3, 4])
        #expect(offers.sizes.withLock { $0.map(\.first) } == [before])
        #expect(fileSize(fixture.url.path) < before / 5 && permissions(fixture.url.path) == 0o640)
    }

    @Test func aWritePastTheMaximumSizeRunsToItsEndAndThrows() throws {
        var configuration = fixture.configuration
        configuration.maximumFileSize = (1 << 20) - 1
        expectError(.invalidInput, mentioning: "at least") { try Realm(configuration: configuration) }
        configuration.maximumFileSize = 1 << 20
        let realm = try Realm(configuration: configuration)
        var total = 0
        expectError(.outOfDiskSpace, mentioning: "maximum size") {
            try realm.write {
                for number in 0..<1000 {
                    let page = realm.create(Page.self, value: [number, String(repeating: "p", count: 3000)])
                    page.next = realm.object(ofType: Page.self, forPrimaryKey: number / 2)
                    page.next?.marks.append(number)
                }
                total = realm.objects(Page.self).reduce(0) { $0 + $1.text.utf8.count + $1.marks.count }
            }
        }
        #expect(total == 3_001_000 && realm.isEmpty)
        try Self.add(0..<10, to: realm)
        #expect(fileSize(fixture.url.path) <= 1 << 20)
        configuration.maximumFileSize = 2 << 20
        expectError(.alreadyOpen, mentioning: "another maximum size") { try Realm(configuration: configuration) }
    }
}
