import ObjectDB
import TestSupport

/// A program that uses the Realm API, with `Item` as its model.
final class RealmUser<Item: ItemObject>: User {
    let simulation: Simulation
    var random: SeededRandom
    var replicas: [any AnyReplica] = []
    /// Accessors that are kept through writes, rollbacks and refreshes.
    var held: [(serial: Int, item: Item)] = []
    private var openRealm: Realm?
    /// The state that the Realm shows until it next moves.
    private var shown: (position: History<Items>.Position, state: Items) = (0, Items())
    private var frozen: [(realm: Realm, items: Items)] = []

    var trace: Trace { simulation.trace }

    var history: History<Items> { simulation.items }

    var realm: Realm {
        if let openRealm { return openRealm }
        trace.note("open with \(String(reflecting: Item.self))")
        let configuration = Realm.Configuration(
            fileURL: simulation.url, encryptionKey: simulation.encryptionKey, objectTypes: [Item.self] + Item.companions
        )
        let realm = trace.expectSuccess { try Realm(configuration: configuration) }
        openRealm = realm
        return realm
    }

    init(in simulation: Simulation, seed: UInt64) {
        self.simulation = simulation
        random = SeededRandom(seed: seed)
        reopen()
    }

    func act() {
        switch random.int(below: 20) {
        case 0..<10: write()
        case 10..<13: refresh()
        case 13, 14: observe()
        case 15, 16: freeze()
        case 17: random.oneIn(2) ? reopen() : invalidate()
        default: lag()
        }
        guard !frozen.isEmpty, random.oneIn(3) else { return }
        let (realm, items) = random.pick(frozen)
        check(realm, shows: items, "A frozen Realm")
    }

    // MARK: Moving

    /// Runs `move`, after which the Realm must show all writes that had returned before, and perhaps some later ones.
    /// - Parameter move: Returns the position of its own write, if it made one.
    func expectMove(_ move: () -> History<Items>.Position?) {
        let least = max(shown.position, history.acknowledged)
        let start = max(least, move() ?? 0)
        let found = Item.items(in: realm)
        guard let match = history.first(from: start, where: { $0 == found }) else {
            trace.fail("A Realm shows no state from \(start) on: found \(found), and the last is \(history.latest).")
        }
        shown = match
        trace.note("see state \(match.position)")
        checkQueries(in: realm, against: found, "A Realm")
        checkHeld(against: found)
    }

    private func refresh() {
        trace.note("refresh")
        expectMove {
            realm.refresh()
            return nil
        }
        for replica in replicas { replica.check(against: shown.state) }
    }

    private func reopen() {
        (replicas, held, openRealm) = ([], [], nil)
        expectMove { nil }
    }

    private func invalidate() {
        trace.note("invalidate")
        realm.invalidate()
        held = []
        expectMove { nil }
    }

    // MARK: Staying

    private func lag() {
        trace.note("lag")
        for _ in 0..<random.int(below: 30) { simulation.baton.pause() }
        check(realm, shows: shown.state, "A Realm that has not refreshed")
    }

    private func freeze() {
        trace.note("freeze")
        frozen = frozen.suffix(2) + [(realm.freeze(), shown.state)]
    }

    private func observe() {
        let replica: any AnyReplica
        if let longest = shown.state.withMostNumbers, let item = Item.find(longest.id, in: realm), random.oneIn(2) {
            trace.note("observe the numbers of \(longest.id)")
            replica = Replica(of: item.numbers, reading: \.self, trace: trace) {
                $0[serial: longest.serial]?.numbers ?? []
            }
        } else {
            let size = random.int(below: 3)
            trace.note("observe from size \(size)")
            replica = Replica(of: Item.sorted(fromSize: size, in: realm), reading: \.contents, trace: trace) {
                $0.sorted(fromSize: size)
            }
        }
        replicas = replicas.suffix(2) + [replica]
    }

    // MARK: Checking

    func check(_ realm: Realm, shows items: Items, _ subject: String) {
        trace.expect(Item.items(in: realm), toBe: items, subject)
        checkQueries(in: realm, against: items, subject)
    }

    func checkHeld(against items: Items) {
        for (serial, item) in held {
            trace.expect(
                item.isInvalidated ? nil : item.size, toBe: items[serial: serial]?.size, "Held item #\(serial)")
        }
    }

    /// Asks what the counters and the indexes answer.
    private func checkQueries(in realm: Realm, against items: Items, _ subject: String) {
        let all = realm.objects(Item.self)
        let id = random.int(below: Edit.idCount)
        let size = random.int(below: Edit.sizeCount)
        trace.expect(all.count, toBe: items.all.count, "\(subject), its count")
        trace.expect(Item.find(id, in: realm)?.serial, toBe: items[id: id]?.serial, "\(subject), item \(id)")
        trace.expect(
            Item.sorted(fromSize: size, in: realm).map(\.id), toBe: items.sorted(fromSize: size).map(\.id),
            "\(subject), from size \(size)")
        let word = random.pick(Text.kinds)
        trace.expect(
            all.filter("text TEXT %@", word).map(\.id), toBe: items.all.filter { $0.text.contains(word) }.map(\.id),
            "\(subject), a search for \(word)")
        if simulation.hasCrates {
            trace.expect(
                realm.dynamicObjects(Family.Crate.className()).sorted(byKeyPath: "weight").map { $0["weight"] as? Int },
                toBe: items.all.map(\.serial).filter { !$0.isMultiple(of: 2) }.sorted(), "\(subject), its crates")
        }
        guard let code = items[id: id]?.code else { return }
        trace.expect(
            all.filter("code == %@", code).map(\.id), toBe: items.all.filter { $0.code == code }.map(\.id),
            "\(subject), the code of \(id)")
    }
}
