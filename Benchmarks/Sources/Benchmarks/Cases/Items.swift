import ObjectDB

/// The basic cases, on one table of items. Every run builds its query anew.
@MainActor
struct ItemCases {
    let bench: Bench
    let realm: Realm
    let sqlite: SQLite

    static func run(_ bench: Bench) throws {
        guard
            bench.wants(
                "insert", "file size", "enumerate", "lookup", "filter", "sum", "contains", "top", "sort", "range",
                "search", "update", "update at once", "commit", "two syncs", "delete")
        else { return }
        let files: (realm: URL, sqlite: URL) = (bench.newFile(), bench.newFile())
        let ours: (milliseconds: Double, result: Realm) = try Bench.time { try .withItems(bench.rows, at: files.realm) }
        let theirs: (milliseconds: Double, result: SQLite) = Bench.time { .withItems(bench.rows, at: files.sqlite) }
        bench.check("insert", ours.result.objects(Item.self).count, is: bench.rows)
        bench.report("insert", ours.milliseconds, against: theirs.milliseconds, target: 0.5)
        theirs.result.execute("pragma wal_checkpoint(truncate)")
        bench.report(
            "file size", Bench.megabytes(of: files.realm), against: Bench.megabytes(of: files.sqlite), target: 1.5,
            unit: "MB")

        let cases = ItemCases(bench: bench, realm: ours.result, sqlite: theirs.result)
        cases.readObjects()
        cases.scan()
        cases.sort()
        try cases.write()
    }

    private var items: Results<Item> { realm.objects(Item.self) }

    private func readObjects() {
        bench.compare("enumerate", target: 1.5, answer: 500_001_011_722) {
            var total = 0
            for item in items { total += item.name.utf8.count + item.score + (item.done ? 1 : 0) }
            return total
        } sqlite: {
            let select = sqlite.prepare("select name, score, done from item")
            var total = 0
            while select.step() { total += select.byteCount(0) + select[1] + select[2] }
            return total
        }

        let keys = (0..<200_000).map { mix($0 + 99, below: bench.rows) }
        bench.compare("lookup", target: 0.9, answer: 100_023_217_610) {
            keys.reduce(0) { $0 + (realm.object(ofType: Item.self, forPrimaryKey: $1)?.score ?? 0) }
        } sqlite: {
            let select = sqlite.prepare("select score from item where id = ?")
            return sqlite.reading { keys.reduce(0) { $0 + select.integer($1) } }
        }
    }

    private func scan() {
        bench.compare("filter", target: 0.10, answer: 33175) {
            items.where { $0.score < 100_000 && $0.done }.count
        } sqlite: {
            sqlite.integer("select count(*) from item where score < 100000 and done")
        }
        bench.compare("sum", target: 0.04, answer: 49_993_009) {
            Int(items.sum(of: \.price))
        } sqlite: {
            sqlite.integer("select sum(price) from item")
        }
        bench.compare("contains", target: 0.12, answer: 5617) {
            items.where { $0.name.contains("777") }.count
        } sqlite: {
            sqlite.integer("select count(*) from item where instr(name, '777')")
        }
        bench.compare("search") {
            items.where { $0.name.contains("ITEM-77", options: .caseInsensitive) }.count
        } sqlite: {
            sqlite.integer("select count(*) from item where name like '%ITEM-77%'")
        }

        let starts = (0..<200).map { mix($0 + 5, below: 999_000) }
        bench.compare("range", target: 2, answer: 19726) {
            starts.reduce(0) { total, start in total + items.where { $0.rank.contains(start...start + 99) }.count }
        } sqlite: {
            let count = sqlite.prepare("select count(*) from item where rank between ?1 and ?1 + 99")
            return sqlite.reading { starts.reduce(0) { $0 + count.integer($1) } }
        }
    }

    private func sort() {
        bench.compare("top", target: 0.25, answer: 99_994_686) {
            items.sorted(by: \.score, ascending: false).limit(100).reduce(0) { $0 + $1.score }
        } sqlite: {
            sqlite.integer("select sum(score) from (select score from item order by score desc limit 100)")
        }
        bench.compare("sort", target: 0.6, answer: 499_987_789_371) {
            var total = 0
            for item in items.sorted(by: \.score) { total += item.score }
            return total
        } sqlite: {
            let select = sqlite.prepare("select score from item order by score")
            var total = 0
            while select.step() { total += select[0] }
            return total
        }
    }

    private func write() throws {
        func raiseScores() throws -> Int {
            try realm.write {
                for item in items { item.score += 1 }
            }
            return items.count
        }
        try bench.compare("update", target: 0.2, objectDB: raiseScores) { sqlite.raiseScores(of: bench.rows) }
        try bench.compare("update at once", target: nil, objectDB: raiseScores) {
            sqlite.execute("update item set score = score + 1")
            return sqlite.changes
        }

        let keys = (0..<500).map { mix($0 + 7, below: bench.rows) }
        let update = sqlite.prepare("update item set score = score + 1 where id = ?")
        func commitEach() -> Int {
            keys.reduce(0) { total, key in
                update.run(key)
                return total + sqlite.changes
            }
        }
        try bench.compare("commit", target: 1.5) {
            for key in keys { try realm.write { realm.object(ofType: Item.self, forPrimaryKey: key)?.score += 1 } }
            return keys.count
        } sqlite: {
            commitEach()
        }
        bench.check("update", items.sum(of: \.score), is: sqlite.integer("select sum(score) from item"))

        // The least that LMDB can ask of this disk: it syncs new pages, and then the page that makes them current.
        let scratch = bench.newFile()
        let page = Data(repeating: 1, count: 4096)
        try (page + page).write(to: scratch)
        let file = try FileHandle(forWritingTo: scratch)
        try bench.compare("two syncs", target: nil) {
            for offset: UInt64 in keys.flatMap({ _ in [4096, 0] }) {
                try file.seek(toOffset: offset)
                try file.write(contentsOf: page)
                fdatasync(file.fileDescriptor)
            }
            return keys.count
        } sqlite: {
            commitEach()
        }

        try bench.compare("delete", target: 0.75, answer: 333_334, repeats: 1) {
            try realm.write { realm.delete(items.where { $0.done }) }
            return bench.rows - items.count
        } sqlite: {
            sqlite.execute("delete from item where done")
            return sqlite.changes
        }
    }
}
