import ObjectDB

/// The basic cases, on one table of items.
@MainActor
struct ItemCases {
    let bench: Bench
    let work: ItemWork
    let sqlite: SQLite

    static func run(_ bench: Bench) throws {
        guard
            bench.wants(
                "insert", "file size", "enumerate", "values", "lookup", "filter", "sum", "contains", "top", "sort",
                "range", "search", "update", "update at once", "commit", "delete")
        else { return }
        let ours = try Bench.time { try Realm.withItems(bench.rows, at: bench.newFile()) }
        let theirs = Bench.time { SQLite.withItems(bench.rows, at: bench.newFile()) }
        bench.check("insert", ours.result.objects(Item.self).count, is: bench.rows)
        bench.report("insert", ours.milliseconds, against: theirs.milliseconds, target: 0.3)
        bench.compareSizes("file size", ours.result, theirs.result, target: 0.85)

        let cases = ItemCases(bench: bench, work: ItemWork(ours.result, rows: bench.rows), sqlite: theirs.result)
        cases.readObjects()
        cases.scan()
        cases.sort()
        try cases.write()
    }

    private func readObjects() {
        func enumerate() -> Int {
            let select = sqlite.prepare("select name, score, done from item")
            var total = 0
            while select.step() { total += select.byteCount(0) + select[1] + select[2] }
            return total
        }
        bench.compare("enumerate", target: 0.75, answer: 500_001_011_722, objectDB: work.enumerate, sqlite: enumerate)
        bench.compare("values", target: 0.3, answer: 500_001_011_722, objectDB: work.values, sqlite: enumerate)
        bench.compare("lookup", target: 0.6, answer: 100_023_217_610, objectDB: work.lookup) {
            let select = sqlite.prepare("select score from item where id = ?")
            return sqlite.reading { work.lookupKeys.reduce(0) { $0 + select.integer($1) } }
        }
    }

    private func scan() {
        bench.compare("filter", target: 0.04, answer: 33175, objectDB: work.filter) {
            sqlite.integer("select count(*) from item where score < 100000 and done")
        }
        bench.compare("sum", target: 0.03, answer: 49_993_009, objectDB: work.sum) {
            sqlite.integer("select sum(price) from item")
        }
        bench.compare("contains", target: 0.06, answer: 5617, objectDB: work.contains) {
            sqlite.integer("select count(*) from item where instr(name, '777')")
        }
        bench.compare("search", objectDB: work.search) {
            sqlite.integer("select count(*) from item where name like '%ITEM-77%'")
        }
        bench.compare("range", target: 0.7, answer: 19726, objectDB: work.range) {
            let count = sqlite.prepare("select count(*) from item where rank between ?1 and ?1 + 99")
            return sqlite.reading { work.rangeStarts.reduce(0) { $0 + count.integer($1) } }
        }
    }

    private func sort() {
        bench.compare("top", target: 0.05, answer: 99_994_686, objectDB: work.top) {
            sqlite.integer("select sum(score) from (select score from item order by score desc limit 100)")
        }
        bench.compare("sort", target: 0.3, answer: 499_987_789_371, objectDB: work.sort) {
            let select = sqlite.prepare("select score from item order by score")
            var total = 0
            while select.step() { total += select[0] }
            return total
        }
    }

    private func write() throws {
        try bench.compare("update", target: 0.1, objectDB: work.update) { sqlite.raiseScores(of: bench.rows) }
        try bench.compare("update at once", target: nil, objectDB: work.update) {
            sqlite.execute("update item set score = score + 1")
            return sqlite.changes
        }
        let update = sqlite.prepare("update item set score = score + 1 where id = ?")
        try bench.compareCommits("commit", objectDB: work.commit) {
            work.commitKeys.reduce(0) { total, key in
                update.run(key)
                return total + sqlite.changes
            }
        }
        bench.check("update", work.items.sum(of: \.score), is: sqlite.integer("select sum(score) from item"))
        try bench.compare("delete", target: 0.4, answer: 333_334, repeats: 1, objectDB: work.delete) {
            sqlite.execute("delete from item where done")
            return sqlite.changes
        }
    }
}
