import ObjectDB
import TestSupport
import Testing

/// Runs random writes, rollbacks and reopens on a Realm and on plain values, and demands that they agree.
@Suite struct RandomWritesTests {
    final class Note: EmbeddedObject {
        @Persisted var text: String
        @Persisted var subject: Node?
        @Persisted var reply: Note?
    }

    final class Node: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted(indexed: true) var rank: Int?
        @Persisted(indexed: true) var name: String
        @Persisted var weight: Double
        @Persisted var next: Node?
        @Persisted var note: Note?
        @Persisted var children: List<Node>
        @Persisted var notes: List<Note>
        @Persisted var numbers: List<Int>
        @Persisted(originProperty: "children") var parents: LinkingObjects<Node>
    }

    /// A note and its replies: the text and the subject's id of each.
    typealias PlainNote = [Remark]

    struct Remark: Equatable {
        var text: String
        var subject: Int?
    }

    struct PlainNode: Equatable {
        var id: Int
        var rank: Int?
        var name = ""
        var weight = 0.0
        var next: Int?
        var note: PlainNote = []
        var children: [Int] = []
        var notes: [PlainNote] = []
        var numbers: [Int] = []
    }

    struct Run {
        var random: SeededRandom
        /// In creation order.
        var nodes: [PlainNode] = []
        var nextID = 0

        mutating func text() -> String {
            // The long ones lie outside their chunk, and are cut in the index.
            let length = random.pick([0, 1, 3, 3, 3, 127, 128, 129, 300])
            return String(repeating: "x", count: length) + random.pick(["", "a", "é", "\0", "b\0c"])
        }

        mutating func number() -> Int {
            random.oneIn(20)
                ? random.pick([.min, .max, -1]) : random.int(below: random.pick([2, 200, 70_000, 1 << 40]))
        }

        mutating func pickID() -> Int? { nodes.isEmpty || random.oneIn(6) ? nil : random.pick(nodes).id }

        mutating func makeNote(in realm: Realm) -> (Note?, PlainNote) {
            let plain = (0..<1 + random.int(below: 3)).map { _ in Remark(text: text(), subject: pickID()) }
            let note = plain.reversed().reduce(nil as Note?) { reply, remark in
                let note = Note()
                (note.text, note.subject, note.reply) = (remark.text, realm.node(remark.subject), reply)
                return note
            }
            return (note, plain)
        }

        mutating func insert(_ count: Int, into realm: Realm) {
            for _ in 0..<count {
                nextID += 1
                let plain = PlainNode(id: nextID * 7919 % 10007, rank: random.oneIn(4) ? nil : number(), name: text())
                let node = Node()
                (node.id, node.rank, node.name) = (plain.id, plain.rank, plain.name)
                realm.add(node)
                nodes.append(plain)
            }
        }

        mutating func delete(_ leaving: Set<Int>, from realm: Realm) {
            realm.delete(leaving.sorted().compactMap(realm.node))
            func kept(_ id: Int?) -> Int? { id.flatMap { leaving.contains($0) ? nil : $0 } }
            func kept(_ note: PlainNote) -> PlainNote { note.map { Remark(text: $0.text, subject: kept($0.subject)) } }
            nodes.removeAll { leaving.contains($0.id) }
            for place in nodes.indices {
                nodes[place].next = kept(nodes[place].next)
                nodes[place].children.removeAll(where: leaving.contains)
                nodes[place].note = kept(nodes[place].note)
                nodes[place].notes = nodes[place].notes.map(kept)
            }
        }

        mutating func step(in realm: Realm) {
            guard !nodes.isEmpty, !random.oneIn(25) else { return insert(random.pick([1, 5, 300]), into: realm) }
            if random.oneIn(30) {
                let start = random.int(below: nodes.count)
                let run = nodes[start...].prefix(random.pick([1, 1, 20, 400])).map(\.id)
                return delete(Set(run.filter { _ in !random.oneIn(10) }), from: realm)
            }
            // A few rows get most of the edits, so that their lists grow long enough to split.
            let place = random.int(below: random.oneIn(2) ? min(3, nodes.count) : nodes.count)
            var plain = nodes[place]
            edit(realm.node(plain.id)!, &plain, in: realm)
            nodes[place] = plain
        }

        mutating func edit(_ node: Node, _ plain: inout PlainNode, in realm: Realm) {
            switch random.int(below: 11) {
            case 0:
                plain.rank = random.oneIn(3) ? nil : number()
                node.rank = plain.rank
            case 1:
                (plain.name, plain.weight) = (text(), Double(number()) / 3)
                (node.name, node.weight) = (plain.name, plain.weight)
            case 2:
                plain.next = pickID()
                node.next = realm.node(plain.next)
            case 3:
                (node.note, plain.note) = random.oneIn(4) ? (nil, []) : makeNote(in: realm)
            case 4:
                let ids = (0..<random.pick([1, 2, 150])).compactMap { _ in pickID() }
                let index = random.int(below: plain.children.count + 1)
                plain.children.insert(contentsOf: ids, at: index)
                node.children.insert(contentsOf: ids.compactMap(realm.node), at: index)
            case 5:
                let (note, plainNote) = makeNote(in: realm)
                plain.notes.append(plainNote)
                node.notes.append(note!)
            case 6:
                let numbers = (0..<random.pick([1, 250])).map { _ in number() }
                plain.numbers += numbers
                node.numbers.append(objectsIn: numbers)
            case 7: rearrange(node.children, &plain.children)
            case 8: rearrange(node.notes, &plain.notes)
            case 9: rearrange(node.numbers, &plain.numbers)
            default:
                plain.notes.reverse()
                plain.numbers = Array(plain.numbers.dropFirst())
                let value: [String: Any] = [
                    "id": plain.id, "notes": Array(node.notes.reversed()), "numbers": plain.numbers,
                ]
                realm.create(Node.self, value: value, update: random.pick([.all, .modified]))
            }
        }

        mutating func rearrange<Element, Plain>(_ list: List<Element>, _ plain: inout [Plain]) {
            guard !plain.isEmpty else { return }
            let (first, second) = (random.int(below: plain.count), random.int(below: plain.count))
            switch random.int(below: 9) {
            case 0, 1:
                list.move(from: first, to: second)
                plain.insert(plain.remove(at: first), at: second)
            case 2, 3:
                list.swapAt(first, second)
                plain.swapAt(first, second)
            case 4, 5:
                list[first] = list[second]
                plain[first] = plain[second]
            case 6, 7:
                list.removeSubrange(min(first, second)...max(first, second))
                plain.removeSubrange(min(first, second)...max(first, second))
            default:
                list.removeAll()
                plain.removeAll()
            }
        }

        mutating func check(_ realm: Realm) throws {
            let stored = Array(realm.objects(Node.self).map(\.plain))
            try #require(stored.count == nodes.count && realm.objects(Node.self).count == nodes.count)
            for (actual, expected) in zip(stored, nodes) where actual != expected { try #require(actual == expected) }
            let noteCount = nodes.reduce(0) { $0 + $1.note.count + $1.notes.joined().count }
            try #require(realm.dynamicObjects("Note").count == noteCount)

            let byRank = nodes.sorted {
                ($0.rank == nil ? 0 : 1, $0.rank ?? 0) < ($1.rank == nil ? 0 : 1, $1.rank ?? 0)
            }
            try #require(Array(realm.objects(Node.self).sorted(by: \.rank).map(\.id)) == byRank.map(\.id))
            let byName = nodes.sorted { $0.name.utf8.lexicographicallyPrecedes($1.name.utf8) }
            try #require(
                realm.objects(Node.self).sorted(by: \.name).prefix(20).map(\.id) == byName.prefix(20).map(\.id))
            for id in (0..<5).compactMap({ _ in pickID() }) {
                let parents = nodes.flatMap { node in node.children.filter { $0 == id }.map { _ in node.id } }
                try #require(realm.node(id).map { Array($0.parents.map(\.id)) } == parents)
            }
        }
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>) func theRealmAgreesWithPlainValues(seed: UInt64) throws {
        let fixture = try Fixture(Node.self)
        var run = Run(random: SeededRandom(seed: seed))
        for launch in 0..<4 {
            let realm = try fixture.open()
            if launch == 0 { try realm.write { run.insert(1100, into: realm) } }
            for _ in 0..<4 {
                let before = run.nodes
                realm.beginWrite()
                for _ in 0..<run.random.pick([1, 30, 80]) { run.step(in: realm) }
                if run.random.oneIn(4) { try run.check(realm) }
                if run.random.oneIn(4) {
                    realm.cancelWrite()
                    run.nodes = before
                } else {
                    try realm.commitWrite()
                }
            }
            try run.check(realm)
            #expect(try fixture.faults() == [])
        }
        try run.check(fixture.open())
    }
}

extension Realm {
    fileprivate func node(_ id: Int?) -> RandomWritesTests.Node? {
        id.flatMap { object(ofType: RandomWritesTests.Node.self, forPrimaryKey: $0) }
    }
}

extension RandomWritesTests.Node {
    fileprivate var plain: RandomWritesTests.PlainNode {
        RandomWritesTests.PlainNode(
            id: id, rank: rank, name: name, weight: weight, next: next?.id, note: note?.plain ?? [],
            children: children.map(\.id), notes: notes.map(\.plain), numbers: Array(numbers))
    }
}

extension RandomWritesTests.Note {
    fileprivate var plain: RandomWritesTests.PlainNote {
        [RandomWritesTests.Remark(text: text, subject: subject?.id)] + (reply?.plain ?? [])
    }
}
