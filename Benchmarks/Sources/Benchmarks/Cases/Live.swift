import ObjectDB

/// Small commits under an observed, sorted query, at the full size and at a tenth of it.
@MainActor
func runLive(_ bench: Bench) throws {
    guard bench.wants("live") else { return }
    let (full, tenth) = try (LiveCase(bench.rows, bench), LiveCase(bench.rows / 10, bench))
    let sqlite: SQLite = .withItems(bench.rows, at: bench.newFile())
    var best: (full: Double, tenth: Double, sqlite: Double) = (.infinity, .infinity, .infinity)
    for run in 0..<Bench.repeats {
        let ours = try Bench.time { try full.commit(run: run) }
        let theirs = Bench.time { sqlite.rerunAfterCommits(bench.rows, run: run) }
        bench.check("live", ours.result, is: theirs.result)
        let small = try Bench.time { try tenth.commit(run: run) }.milliseconds
        best = (min(best.full, ours.milliseconds), min(best.tenth, small), min(best.sqlite, theirs.milliseconds))
    }
    bench.report("live", best.full, against: best.sqlite, target: 0.01)
    bench.report("live, against a tenth of the rows", best.full, against: best.tenth, target: 2)
}

/// Small commits under 1,000 observers, each of a range of the indexed rank that holds about a hundred items.
///
/// SQLite has no live queries, so after each commit it runs every query again to see which results have changed.
@MainActor
func runObservers(_ bench: Bench) throws {
    guard bench.wants("observers") else { return }
    let rows = bench.rows / 10
    let realm: Realm = try .withItems(rows, at: bench.newFile())
    let sqlite: SQLite = .withItems(rows, at: bench.newFile())
    let starts = (0..<1000).map { 1000 * $0 }
    var callbacks = 0
    let tokens = starts.map { start in
        realm.objects(Item.self).where { $0.rank.contains(start..<start + 1000) }.observe { _ in callbacks += 1 }
    }
    realm.refresh()
    let select = sqlite.prepare("select sum(score) from item where rank between ?1 and ?1 + 999")
    let update = sqlite.prepare("update item set score = score + 1 where id = ?")
    var sums = starts.map(select.integer)

    let keys = (0..<20).map { mix($0 + 13, below: rows) }
    try bench.compare("observers") {
        callbacks = 0
        for key in keys {
            try realm.write { realm.object(ofType: Item.self, forPrimaryKey: key)?.score += 1 }
            realm.refresh()
        }
        return callbacks
    } sqlite: {
        keys.reduce(0) { total, key in
            update.run(key)
            let old = exchange(&sums, with: sqlite.reading { starts.map(select.integer) })
            return total + zip(old, sums).count { $0 != $1 }
        }
    }
    for token in tokens { token.invalidate() }
}

/// The row and the new score of each of a run's commits.
private func liveEdits(_ rows: Int, run: Int) -> [(id: Int, score: Int)] {
    (20 * run..<20 * (run + 1)).map { (mix($0 + 13, below: rows), mix($0 + 11, below: 100_000)) }
}

@MainActor
private final class LiveCase {
    let realm: Realm
    private let rows: Int
    private var token: NotificationToken?
    /// The sum of the count and the lowest score, over all callbacks.
    private var total: Int = 0

    init(_ rows: Int, _ bench: Bench) throws {
        self.rows = rows
        realm = try .withItems(rows, at: bench.newFile())
        token = realm.objects(Item.self).where { $0.score < 100_000 }.sorted(by: \.score).observe { [unowned self] in
            if case .update(let items, _, _, _) = $0 { total += items.count + items[0].score }
        }
        realm.refresh()
    }

    func commit(run: Int) throws -> Int {
        total = 0
        for (id, score) in liveEdits(rows, run: run) {
            try realm.write { realm.object(ofType: Item.self, forPrimaryKey: id)?.score = score }
            realm.refresh()
        }
        return total
    }
}

extension SQLite {
    fileprivate func rerunAfterCommits(_ rows: Int, run: Int) -> Int {
        let update = prepare("update item set score = ? where id = ?")
        return liveEdits(rows, run: run).reduce(0) { total, edit in
            transaction { update.run(edit.score, edit.id) }
            let select = prepare("select score, id from item where score < 100000 order by score")
            var count = 0
            var lowest: Int = .max
            while select.step() { (count, lowest) = (count + 1, min(lowest, select[0])) }
            return total + count + lowest
        }
    }
}
