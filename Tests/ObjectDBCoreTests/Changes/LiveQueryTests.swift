import TestSupport
import Testing

@testable import ObjectDBCore

/// Items with links, a list and a map, one session that writes them at random, and one that observes.
private final class World {
    let writer: Session
    let reader: Session
    let tracker: ChangeTracker
    var random: SeededRandom
    var rows: [Value] = []

    init(seed: UInt64, count: Int) throws {
        let item = Entity(
            name: "Item",
            properties: [
                .optional("a", .int), .optional("b", .int), .optional("next", .link, to: "Item"),
                .optional("list", .link, .list, to: "Item"), .optional("map", .int, .map),
            ])
        let model = Model(version: SchemaVersion(1), entities: [item])
        writer = try Session(
            database: Database.open(.memory(name: "live-\(UInt64.random(in: 0 ... .max))"), creating: true))
        try writer.open(model) { _ in }
        reader = try Session(database: writer.database, like: writer.catalog.layout)
        tracker = ChangeTracker(reader)
        random = SeededRandom(seed: seed)
        try writer.write { for _ in 0..<count { try insert() } }
        try reader.refresh()
    }

    func column(_ name: String, in session: Session? = nil) -> Column {
        (session ?? writer).table(named: "Item")!.column(storedAs: name)!
    }

    var all: Selection { Selection(.table(column("a", in: reader).table)) }

    func number() -> Value { random.oneIn(12) ? .null : .int(Int64(random.int(below: 8))) }

    func insert() throws {
        let table = column("a").table
        let next = rows.isEmpty || random.oneIn(4) ? .null : random.pick(rows)
        rows.append(.link(RowID(table: table.id, key: try table.insert([number(), number(), next, .null, .null]))))
    }

    /// Row 0 owns the observed collections, and is never deleted.
    func change() throws {
        let row = random.pick(rows).target!.key
        let list = column("list").collection(at: random.oneIn(4) ? row : 0)
        let map = column("map").collection(at: 0)
        let position = random.int(below: max(1, list.count))
        switch random.int(below: 14) {
        case 0: try insert()
        case 1 where rows.count > 1:
            writer.catalog.delete([rows.remove(at: 1 + random.int(below: rows.count - 1)).target!])
        case 2: try column("next").set(random.oneIn(3) ? rows[0] : random.pick(rows), at: row)
        case 3, 4, 5: try list.insert(random.pick(rows), at: random.int(below: list.count + 1))
        case 6 where list.count > 0: list.remove(position..<position + 1)
        case 7 where list.count > 0: list.move(from: position, to: random.int(below: list.count))
        case 8 where list.count > 0: try list.replace(at: position, with: random.pick(rows))
        case 9: try map.setValue(number(), forKey: "k\(random.int(below: 6))")
        case 10 where map.count > 0: map.remove(0..<1)
        default: try column(random.pick(["a", "b"])).set(number(), at: row)
        }
    }

    func catchUp() throws {
        try reader.refresh()
        tracker.update()
    }

    func queries() throws -> [Selection] {
        let list = Selection(.collection(column("list", in: reader).collection(at: 0)))
        let map = Selection(.collection(column("map", in: reader).collection(at: 0)))
        let distinct = [PropertyPath(dotted: "a")]
        var queries: [Selection] = [map, try map.matching("self > 2").ordered("-self")]
        let backlinks = ["next", "list"].map { Selection(.backlinks(column($0, in: reader), to: rows[0].target!)) }
        for source in [all, list] + backlinks {
            queries.append(source)
            queries.append(try source.matching("a < 5").ordered("b"))
            queries.append(try source.matching("next.next.a > 2").ordered("-next.b", "a"))
            queries.append(try source.ordered("b").distinct(by: distinct).ordered("-a"))
            queries.append(try source.distinct(by: [PropertyPath(dotted: "next.a")]))
            queries.append(try source.ordered("a").limited(to: 5, offset: 2).matching("b > 1").ordered("b"))
        }
        queries.append(try all.matching("@links.Item.next.@count > 1 OR ANY list.a == 3"))
        queries.append(try all.matching("ANY @links.Item.list.b == 2").distinct(by: distinct).limited(to: 3))
        return queries
    }
}

/// Keeps a copy of a query's answer by replaying what its observer reports.
private final class Replica {
    let observer: CollectionObserver
    private let world: World
    private var elements: [(value: Value, a: Value)] = []

    init(_ selection: Selection, in world: World) throws {
        self.world = world
        observer = try CollectionObserver(LiveSelection(selection))
        world.tracker.add(observer)
    }

    func check(_ comment: Comment) {
        let selection = observer.query.selection
        let a = world.column("a", in: world.reader)
        let fresh = selection.elements.map { value in
            (value: value, a: value.target.map { a.value(at: $0.key) } ?? value)
        }
        switch observer.takeEvent() {
        case .initial: elements = fresh
        case .update(let changes):
            for (old, new) in zip(changes.modifications, changes.newModifications) { elements[old] = fresh[new] }
            for index in changes.deletions.reversed() { elements.remove(at: index) }
            for index in changes.insertions { elements.insert(fresh[index], at: index) }
            #expect(changes.added.allSatisfy { $0.value == fresh[$0.index].value }, comment)
        case nil: break
        }
        #expect(elements.elementsEqual(fresh, by: ==), comment)
        #expect(observer.query.matches.map { Array($0) } == fresh.map(\.value), comment)
        #expect(observer.query.brokenInvariant() == nil, comment)
    }
}

@Suite struct LiveQueryTests {
    @Test(arguments: 0..<4 as Range<UInt64>) func replayingChangesGivesAFreshQuery(seed: UInt64) throws {
        let world = try World(seed: seed, count: 25)
        let replicas = try world.queries().map { try Replica($0, in: world) }
        for round in 0..<40 {
            // Commits merge both in the journal and in the observer.
            for _ in 0...world.random.int(below: 3) {
                try world.writer.write { for _ in 0...world.random.int(below: 4) { try world.change() } }
                if world.random.oneIn(2) { try world.catchUp() }
            }
            try world.catchUp()
            for (index, replica) in replicas.enumerated() { replica.check("round \(round), query \(index)") }
        }
        #expect(replicas.allSatisfy { $0.observer.query.cost.runs == 1 })
    }

    @Test func aReaderBehindTheJournalRunsItsQueryAgain() throws {
        let world = try World(seed: 7, count: 25)
        let replicas = try world.queries().map { try Replica($0, in: world) }
        for commits in [20, 1100, 3] {
            for _ in 0..<commits {
                try world.writer.write {
                    if commits < 100 || world.random.oneIn(10) { try world.change() }
                    try world.column("b").set(world.number(), at: 0)
                }
            }
            try world.catchUp()
            for (index, replica) in replicas.enumerated() { replica.check("\(commits) commits, query \(index)") }
        }
        #expect(replicas.allSatisfy { $0.observer.query.cost.runs == 2 })
    }

    @Test func aSmallCommitRetestsFewRows() throws {
        let world = try World(seed: 3, count: 2000)
        let replicas = try [
            world.all.matching("next.a > 2").ordered("next.b"),
            world.all.ordered("b").distinct(by: [PropertyPath(dotted: "a")]),
            world.all.ordered("a").limited(to: 10),
        ].map { try Replica($0, in: world) }
        try world.catchUp()
        for replica in replicas { replica.check("initial") }
        for _ in 0..<20 {
            try world.writer.write {
                try world.column("a").set(world.number(), at: RowKey(world.random.int(below: 2000)))
            }
            try world.catchUp()
        }
        for replica in replicas {
            replica.check("after")
            #expect(replica.observer.query.cost.runs == 1)
            #expect((1...120).contains(replica.observer.query.cost.retested))
        }
    }

    @Test func bulkChangesAndDrainedWindowsStayRight() throws {
        let world = try World(seed: 5, count: 1500)
        let replicas = try [world.all, world.all.ordered("a").limited(to: 4)].map { try Replica($0, in: world) }
        for round in 0..<7 {
            try world.catchUp()
            for replica in replicas { replica.check("round \(round)") }
            let front = try Array(world.all.ordered("a").elements.prefix(200))
            try world.writer.write {
                for row in round == 4 ? world.rows : front { try world.column("a").set(.int(9), at: row.target!.key) }
            }
        }
        #expect(replicas[1].observer.query.cost.runs > 2)
    }

    @Test func insertingAtOnePlaceInAListMovesNothing() throws {
        let world = try World(seed: 1, count: 3)
        let replica = try Replica(
            Selection(.collection(world.column("list", in: world.reader).collection(at: 0))), in: world)
        let list = world.column("list").collection(at: 0)
        try world.writer.write { for row in world.rows { try list.append(row) } }
        try world.catchUp()
        replica.check("initial")
        for _ in 0..<300 {
            try world.writer.write { try list.insert(world.rows[1], at: 2) }
            try world.catchUp()
            guard case .update(let changes)? = replica.observer.takeEvent() else { throw CancellationError() }
            #expect(changes.insertions == [2] && changes.deletions.isEmpty)
        }
        #expect(replica.observer.query.matches.map { Array($0) } == list.elements)
    }
}
