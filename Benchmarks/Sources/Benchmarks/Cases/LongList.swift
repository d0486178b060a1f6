import ObjectDB

private final class Series: Object {
    @Persisted var values: List<Int>
}

/// One list as long as the table. SQLite has a row for each element, keyed by its position.
@MainActor
func runLongList(_ bench: Bench) throws {
    guard bench.wants("list append", "list read", "list move") else { return }
    let realm = try bench.newRealm(Series.self)
    let list = try realm.write { realm.create(Series.self).values }
    let sqlite = SQLite(bench.newFile())
    sqlite.execute("create table element(position integer primary key, value integer)")
    let select = sqlite.prepare("select value from element where position = ?")

    try bench.prepare("list append") {
        try realm.write {
            for position in 0..<bench.rows { list.append(Row(id: position).score) }
        }
        return list.count
    } sqlite: {
        let insert = sqlite.prepare("insert into element values(?, ?)")
        sqlite.transaction {
            for position in 0..<bench.rows { insert.run(position, Row(id: position).score) }
        }
        return bench.rows
    }

    let positions = (0..<200_000).map { mix($0 + 99, below: bench.rows) }
    bench.compare("list read") {
        positions.reduce(0) { $0 + list[$1] }
    } sqlite: {
        sqlite.reading { positions.reduce(0) { $0 + select.integer($1) } }
    }

    // SQLite has to shift what lies between, so the moves are short, as a drag on a screen is.
    let sources = (0..<500).map { mix($0 + 3, below: bench.rows - 20) }
    try bench.compareCommits("list move") {
        for source in sources { try realm.write { list.move(from: source, to: source + 20) } }
        return sources.reduce(0) { $0 + list[$1] }
    } sqlite: {
        let update = sqlite.prepare("update element set value = ? where position = ?")
        for source in sources {
            sqlite.transaction {
                let moved = select.integer(source)
                for position in source..<source + 20 { update.run(select.integer(position + 1), position) }
                update.run(moved, source + 20)
            }
        }
        return sqlite.reading { sources.reduce(0) { $0 + select.integer($1) } }
    }
}
