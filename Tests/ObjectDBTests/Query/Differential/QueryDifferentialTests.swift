import ObjectDB
import TestSupport
import Testing

/// Random conditions on random schemas must give the rows that filtering an array does, however they are asked.
///
/// A schema with indexes and its twin without them get the same data and the same questions.
@Suite struct QueryDifferentialTests {
    @Test(arguments: RandomSchema.all.indices) func everyWayOfAskingAgrees(schema number: Int) throws {
        func run<N: SchemaNumber>(_: N.Type, _ a: some AnyColumnKind, _ b: some AnyColumnKind, _ c: some AnyColumnKind)
            throws
        {
            try Trial(N.self, a.typed, b.typed, c.typed).run()
        }
        let kinds = RandomSchema.all[number].kinds
        try run(RandomSchema.type(for: number), kinds[0], kinds[1], kinds[2])
    }
}

private final class Trial<N: SchemaNumber, A: RealmCollectionValue, B: RealmCollectionValue, C: RealmCollectionValue> {
    typealias Row = RandomSchema.Row<N, A, B, C>

    let schema = N.schema
    let a: ColumnKind<A>
    let b: ColumnKind<B>
    let c: ColumnKind<C>
    let releases: Releases
    var random = SeededRandom(seed: UInt64(N.schema.seed))
    /// In creation order. The first is never deleted, and its collections are queried too.
    var records: [ArrayRow] = []
    var rows: [Row] = []
    var lastID = 0
    /// Checks of results that were made earlier, and have to follow every change.
    var checks: [() -> Void] = []

    init(_: N.Type, _ a: ColumnKind<A>, _ b: ColumnKind<B>, _ c: ColumnKind<C>) throws {
        (self.a, self.b, self.c) = (a, b, c)
        releases = try Releases()
    }

    func run() throws {
        try releases.write(0, [RandomSchema.EarlierRow<N, A, B>.self]) { realm in
            for _ in 0..<schema.earlierRows { realm.add(fill(RandomSchema.EarlierRow())) }
        }
        let realm = try releases.open(1, [Row.self])
        rows = Array(realm.objects(Row.self))
        try realm.write {
            while rows.count < 540 { add(to: realm) }
            for _ in 0..<100 { link(random.int(below: rows.count)) }
            for _ in 0..<30 { enlist(random.int(below: rows.count), in: 0) }
            rows[0].set.insert(objectsIn: rows[0].list)
        }

        let (first, owner) = (rows[0], records[0])
        defer { checks = [] }
        for _ in 0..<5 { ask(realm.objects(Row.self)) { self.records } }
        ask(first.list) { owner.list }
        ask(first.set) { first.set.ids.map { id in self.records.first { $0.id == id }! } }
        ask(first.previous) { self.records.filter { $0.next === owner } }
        try realm.write {
            // One kind of change at a time, so that none hides an answer that another has left out of date.
            for _ in 0..<2 {
                let kind = random.int(below: 5)
                for _ in 0..<30 { change(kind, at: random.int(below: rows.count), in: realm) }
                for check in checks { check() }
            }
            // This leaves a sparse chunk.
            if random.oneIn(2) { delete(from: realm) { $0.id < 490 && $0.id % 5 != 1 } }
        }
        for check in checks { check() }
    }

    // MARK: Data

    private func fill<R: RandomSchema.EarlierRow<N, A, B>>(_ row: R) -> R {
        let (first, second) = (random.int(below: a.values.count), random.int(below: b.values.count))
        lastID += 1
        (row.id, row.a, row.b) = (lastID, a.values[first], b.values[second])
        records.append(ArrayRow(id: lastID, cells: [a.cells[first], b.cells[second], c.cells[schema.fill]]))
        return row
    }

    private func add(to realm: Realm) {
        rows.append(fill(Row()))
        set(\.c, of: c, column: 2, at: rows.count - 1)
        realm.add(rows[rows.count - 1])
    }

    private func set<V>(_ path: ReferenceWritableKeyPath<Row, V>, of kind: ColumnKind<V>, column: Int, at place: Int) {
        let choice = random.int(below: kind.values.count)
        rows[place][keyPath: path] = kind.values[choice]
        records[place].cells[column] = kind.cells[choice]
    }

    private func link(_ place: Int) {
        let (target, choice) = (random.oneIn(3) ? 0 : random.int(below: rows.count), random.int(below: a.values.count))
        (rows[place].next, records[place].next) = (rows[target], records[target])
        rows[place].values.append(a.values[choice])
        records[place].values.append(a.cells[choice])
        enlist(random.int(below: rows.count), in: place)
    }

    private func enlist(_ member: Int, in place: Int) {
        rows[place].list.append(rows[member])
        records[place].list.append(records[member])
    }

    private func delete(from realm: Realm, where isPicked: (ArrayRow) -> Bool) {
        let leaving = Set(records.dropFirst().filter(isPicked).map(\.id))
        realm.delete(zip(rows, records).filter { leaving.contains($1.id) }.map(\.0))
        rows = zip(rows, records).filter { !leaving.contains($1.id) }.map(\.0)
        records.removeAll { leaving.contains($0.id) }
        for record in records {
            record.list.removeAll { leaving.contains($0.id) }
            if leaving.contains(record.next?.id ?? 0) { record.next = nil }
        }
    }

    private func change(_ kind: Int, at place: Int, in realm: Realm) {
        switch kind {
        case 0: set(\.a, of: a, column: 0, at: place)
        case 1: set(\.c, of: c, column: 2, at: place)
        case 2: link(place)
        case 3: add(to: realm)
        default: if random.oneIn(6) { delete(from: realm) { $0.id % 64 == place % 64 } }
        }
    }

    // MARK: Questions

    private func question(depth: Int) -> Question<Row> {
        guard depth > 0, !random.oneIn(4) else { return comparison() }
        let first = question(depth: depth - 1)
        return switch random.int(below: 6) {
        case 0: first.negated
        case 1, 2: first.or(question(depth: depth - 1))
        default: first.and(question(depth: depth - 1))
        }
    }

    private func comparison() -> Question<Row> {
        switch random.int(below: 14) {
        case 0..<4: return a.question(about: "a", using: &random, path: { $0.a }, cells: { [$0.cells[0]] })
        case 4, 5: return b.question(about: "b", using: &random, path: { $0.b }, cells: { [$0.cells[1]] })
        case 6, 7: return c.question(about: "c", using: &random, path: { $0.c }, cells: { [$0.cells[2]] })
        case 8:
            return c.question(
                about: "next.c", using: &random, path: { $0.next.c }, cells: { [$0.next?.cells[2] ?? .null] })
        case 9:
            return a.question(
                about: "ANY list.a", using: &random, path: { $0.list.a }, cells: { $0.list.map { $0.cells[0] } })
        case 10:
            let (row, record): (Row?, ArrayRow?) = random.oneIn(3) ? (nil, nil) : (rows[0], records[0])
            return Question(
                format: "next == %@", arguments: [row as Any], query: { $0.next == row }, holds: { $0.next === record })
        case 11:
            return Question(
                format: "a == next.a", query: { $0.a == $0.next.a },
                holds: { $0.cells[0] == $0.next?.cells[0] ?? .null })
        case 12:
            let choice = random.int(below: a.values.count)
            let (value, cell) = (a.values[choice], a.cells[choice])
            return Question(
                format: "%@ IN values", arguments: [value], query: { $0.values.contains(value) },
                holds: { $0.values.contains(cell) })
        default: return subquery()
        }
    }

    private func subquery() -> Question<Row> {
        let first: Question<Row> = a.question(
            about: "$x.a", using: &random, path: { $0.list.a }, cells: { [$0.cells[0]] })
        let inner = first.or(b.question(about: "b", using: &random, path: { $0.list.b }, cells: { [$0.cells[1]] }))
        return Question(
            format: "SUBQUERY(list, $x, \(inner.format)).@count == 1", arguments: inner.arguments,
            query: { inner.query($0).count == 1 }, holds: { $0.list.count(where: inner.holds) == 1 })
    }

    /// Asks a random question of `source`, whose members `members` models, now and again at each later check.
    private func ask<Source: RealmCollection>(_ source: Source, members: @escaping () -> [ArrayRow])
    where Source.Element == Row {
        let question = question(depth: 2)
        let order = (schema.sortableColumns + ["id"]).shuffled(using: &random).prefix(2).map {
            SortDescriptor(keyPath: random.oneIn(5) ? "next.\($0)" : $0, ascending: random.oneIn(2))
        }
        let typed = source.where(question.query)
        let parsed = source.filter(NSPredicate(format: question.format, argumentArray: question.arguments))
        let (front, distinct) = (typed.sorted(by: order).limit(20), parsed.distinct(by: [order[0].keyPath]))
        let comment: Comment = "\(Source.self) \(schema.indexes) \(schema.uniques) \(question.format) \(order)"
        let ranks = order.map { Self.rank(by: $0.keyPath) }

        func check() {
            let matches = members().filter(question.holds)
            let ids = matches.map(\.id)
            #expect(typed.count == ids.count && typed.ids == ids, comment)
            #expect(parsed.ids == ids, comment)

            let keys = matches.map { record in zip(ranks, order).map { $1.ascending ? $0(record) : -$0(record) } }
            let sorted = keys.indices.sorted { keys[$0].lexicographicallyPrecedes(keys[$1]) }
            #expect(front.ids == sorted.prefix(20).map { ids[$0] }, comment)

            var seen: Set<Int> = [.max]
            #expect(
                distinct.ids == matches.filter { seen.insert(ranks[0]($0)).inserted }.map(\.id), comment)
        }
        check()
        checks.append(check)

        let unmanaged = List<Row>()
        unmanaged.append(objectsIn: source.prefix(60))
        let expected = source.limit(60).where(question.query)
        let found = unmanaged.filter(NSPredicate(format: question.format, argumentArray: question.arguments))
        #expect(unmanaged.where(question.query).sorted(by: order).ids == expected.sorted(by: order).ids, comment)
        #expect(found.distinct(by: [order[0].keyPath]).ids == expected.distinct(by: [order[0].keyPath]).ids, comment)
    }

    /// A path that crosses a nil link ranks last.
    private static func rank(by path: String) -> (ArrayRow) -> Int {
        let column = RandomSchema.columns.firstIndex(where: path.hasSuffix)
        let isLinked = path.hasPrefix("next.")
        return { start in
            (isLinked ? start.next : start).map { row in column.map { row.cells[$0].rank } ?? row.id } ?? .max
        }
    }
}

extension Sequence where Element: RandomSchema.Numbered {
    fileprivate var ids: [Int] { map { ($0 as RandomSchema.Numbered).id } }
}
