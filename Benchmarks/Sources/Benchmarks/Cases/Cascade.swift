import ObjectDB

private final class Link: Object {
    @Persisted(onDelete: .cascade) var next: Link?
}

/// Deletes the head of a chain as long as the table. SQLite's own cascades stop at 1,000 levels, so it walks the chain
/// with a recursive query, and keeps an index on the link as ObjectDB does.
@MainActor
func runCascade(_ bench: Bench) throws {
    guard bench.wants("cascade") else { return }
    let realm = try bench.newRealm(Link.self)
    let head = Link()
    try realm.write {
        realm.add(head)
        var tail = head
        for _ in 1..<bench.rows {
            let link = Link()
            tail.next = link
            tail = link
        }
    }
    let sqlite = SQLite(bench.newFile())
    sqlite.execute(
        """
        create table link(id integer primary key, next integer);
        create index link_next on link(next);
        with recursive ids(id) as (select 1 union all select id + 1 from ids where id < \(bench.rows))
        insert into link select id, nullif(id + 1, \(bench.rows + 1)) from ids
        """)

    try bench.compare("cascade", answer: 1_000_000, repeats: 1) {
        try realm.write { realm.delete(head) }
        return bench.rows - realm.objects(Link.self).count
    } sqlite: {
        sqlite.execute(
            """
            with recursive chain(id) as (select 1 union all select next from link join chain using(id))
            delete from link where id in chain
            """)
        return sqlite.changes
    }
}
