import ObjectDB

/// The difference of two snapshots of 100,000 items, one of them shuffled, against putting the items in a set.
@MainActor
func runSnapshotDiff(_ bench: Bench) {
    guard bench.wants("snapshot diff") else { return }
    func snapshot(of items: [Int]) -> DiffableSnapshot<Int, Int> {
        var snapshot: DiffableSnapshot<Int, Int> = DiffableSnapshot()
        snapshot.appendSections([0])
        snapshot.appendItems(items)
        return snapshot
    }
    let items = Array(0..<100_000)
    let old = snapshot(of: items)
    let new = snapshot(of: items.sorted { mix($0, below: .max) < mix($1, below: .max) })
    var best: (diff: Double, set: Double) = (.infinity, .infinity)
    for _ in 0..<Bench.repeats {
        let diff = Bench.time { new.changes(from: old).movedItems.count }
        let set = Bench.time { Set(items).count }
        // About twice the square root of a shuffle's length is still in order.
        if !(99_300..<99_450).contains(diff.result) { fail("snapshot diff gave \(diff.result) moves") }
        bench.check("snapshot diff", set.result, is: items.count)
        best = (min(best.diff, diff.milliseconds), min(best.set, set.milliseconds))
    }
    bench.report("snapshot diff", best.diff, against: best.set, target: 20)
}
