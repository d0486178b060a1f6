import ObjectDB
import SwiftData

/// The requests of a small service: transfers through the Realm API, and visits through SwiftData.
struct Bank: Sendable {
    final class Account: Object {
        @Persisted(primaryKey: true) var number: Int
        @Persisted(indexed: true) var balance: Int
        @Persisted var transfers: Int
        @Persisted var latest: List<Int>
    }

    @Model final class Visit {
        var note: String

        init(note: String) {
            self.note = note
        }
    }

    private struct Refused: Error {}

    static let accounts: Int = 2000

    let configuration: Realm.Configuration
    let container: ModelContainer

    init(path: String) throws {
        configuration = Realm.Configuration(
            fileURL: URL(filePath: path), encryptionKey: Encryption.keyData, objectTypes: [Account.self])
        container = try ModelContainer(
            for: Visit.self,
            configurations: ModelConfiguration(url: URL(filePath: path + ".store"), encryptionKey: Encryption.keyData))
    }

    func open() throws -> Realm { try Realm(configuration: configuration) }

    /// Handles one request of a random kind.
    /// - Returns: How many transfers were acknowledged.
    func handleRequest() async throws -> Int {
        switch Int.random(in: 0..<20) {
        case 0..<8: return try await transferAsynchronously()
        case 8:
            let task = Task { try await transferAsynchronously() }
            await Task.yield()
            task.cancel()
            do { return try await task.value } catch is CancellationError { return 0 }
        case 9:
            let realm = try await Realm.open(configuration: configuration)
            let outcome: Void? = try? await realm.asyncWrite {
                Self.transfer(in: realm)
                if Bool.random() { throw Refused() }
                realm.create(Account.self, value: [0])
            }
            try require(outcome == nil, "A write that had to fail was committed.")
            return 0
        case 10, 11:
            let realm = try open()
            try realm.write {
                Self.transfer(in: realm)
                try? realm.write {
                    realm.delete(realm.objects(Account.self).limit(3))
                    throw Refused()
                }
            }
            return 1
        case 12..<15:
            try visit()
            return 0
        default:
            let frozen = try open().freeze()
            try await Task.sleep(for: .milliseconds(Int.random(in: 0..<50)))
            try Self.verify(frozen)
            return 0
        }
    }

    /// Throws unless every account is there, and no money has been made or lost.
    static func verify(_ realm: Realm) throws {
        let all = realm.objects(Account.self)
        try require(all.count == accounts && all.sum(of: \.balance) == 0, "The accounts do not add up.")
    }

    private func transferAsynchronously() async throws -> Int {
        let realm = try await Realm.open(configuration: configuration)
        try await realm.asyncWrite { Self.transfer(in: realm) }
        return 1
    }

    private static func transfer(in realm: Realm) {
        let amount = Int.random(in: 1..<100)
        for change in [-amount, amount] {
            guard let account = realm.object(ofType: Account.self, forPrimaryKey: Int.random(in: 0..<accounts)) else {
                return
            }
            account.balance += change
            account.latest.append(change)
            if account.latest.count > 3 { account.latest.removeFirst() }
            if change > 0 { account.transfers += 1 }
        }
    }

    private func visit() throws {
        let note = UUID().uuidString
        let context = ModelContext(container)
        context.insert(Visit(note: note))
        try context.save()
        let later = ModelContext(container)
        let found = try later.fetch(FetchDescriptor<Visit>(predicate: #Predicate { $0.note == note }))
        try require(found.count == 1, "A saved visit was found \(found.count) times.")
        later.delete(found[0])
        try later.save()
    }
}
