import Foundation
import ObjectDBCore
import TestSupport

/// One run: several programs on one file, whose steps a seed interleaves, and whose every read is held against a model.
///
/// The two APIs keep classes of their own in the file, so each has its own history.
final class Simulation: Sendable {
    let url: URL
    let encryptionKey: Data?
    /// Whether the items have a subclass.
    let hasCrates: Bool
    let trace: Trace = Trace()
    let baton: Baton
    let items: History<Items> = History(startingWith: Items())
    let notes: History<Notes> = History(startingWith: Notes())

    private init(url: URL, seed: UInt64) {
        self.url = url
        #if Encryption
            encryptionKey = seed.isMultiple(of: 2) ? nil : Data(0..<64)
        #else
            encryptionKey = nil
        #endif
        hasCrates = seed & 2 != 0
        baton = Baton(seed: seed, trace: trace)
    }

    /// Ends the process if the seed finds a fault.
    /// - Returns: A fingerprint of all that happened.
    static func run(seed: UInt64) throws -> UInt64 {
        let directory = try TemporaryDirectory()
        var random = SeededRandom(seed: seed)
        let simulation = Simulation(url: directory.file(), seed: random.next())
        let database = try Database.open(
            .file(path: simulation.url.path), creating: true, key: simulation.encryptionKey.map(EncryptionKey.init))
        // So little that values are freed all the time, and bytes that were kept too long would show.
        database.limitDecryptedValues(to: 16 << 10)
        database.interleave(with: simulation.baton)
        simulation.baton.run { [random] in simulation.startParticipants(random: random) }
        simulation.baton.run { simulation.checkFile(database) }
        return withExtendedLifetime(directory) { simulation.trace.fingerprint }
    }

    private func startParticipants(random: SeededRandom) {
        var random = random
        if hasCrates { addSubclass() }
        // From here on the file has the strict model's rules, whoever else opens it.
        RealmUser<Strict.Item>(in: self, seed: random.next()).stock()
        start(RealmUser<Strict.Item>.self, seed: random.next())
        for _ in 0...random.int(below: 3) {
            let kinds: [any User.Type] = [
                RealmUser<Strict.Item>.self, RealmUser<Lax.Item>.self, RealmUser<Indexed.Item>.self,
            ]
            start(random.pick(kinds), seed: random.next())
            for _ in 0..<random.int(below: 20) { baton.pause() }
        }
        for _ in 0..<random.pick([0, 1, 2, 2, 3]) {
            start(ContextUser.self, seed: random.next())
            for _ in 0..<random.int(below: 10) { baton.pause() }
        }
        for _ in 0..<2 { openWithUnfitModel(random: &random) }
    }

    private func start(_ kind: any User.Type, seed: UInt64) {
        baton.start { [self] in
            let user = kind.init(in: self, seed: seed)
            for _ in 0..<12 {
                baton.pause()
                user.act()
            }
        }
    }

    private func checkFile(_ database: Database) {
        // Each compares all that it finds with the model as it opens.
        _ = RealmUser<Strict.Item>(in: self, seed: 0)
        _ = ContextUser(in: self, seed: 0)
        let session = trace.expectSuccess { try Session(database: database) }
        trace.expect(Checker.faults(in: session), toBe: [], "The file's faults")
    }
}

/// A program that has the file open, and uses it through a public API.
protocol User: SendableMetatype {
    init(in simulation: Simulation, seed: UInt64)

    /// Does one thing at random, and checks the outcome.
    func act()
}

/// Thrown to make a write fail.
struct Refusal: Error {}
