import ObjectDB

private final class Memo: EmbeddedObject {
    @Persisted var content: String
}

private final class Entry: Object {
    @Persisted var title: String
    @Persisted var score: Int
}

private final class Folder: Object {
    @Persisted var name: String
    @Persisted var memo: Memo?
    @Persisted(onDelete: .cascade) var entries: List<Entry>
}

/// Folders of 100 entries and a memo each. SQLite has a table for each class, with foreign keys that cascade.
@MainActor
struct GraphCases {
    private let bench: Bench
    private let realm: Realm
    private let sqlite: SQLite

    static func run(_ bench: Bench) throws {
        guard bench.wants("graph build", "graph size", "graph walk", "graph query", "graph delete") else { return }
        let cases = GraphCases(bench: bench, realm: try bench.newRealm(Folder.self), sqlite: SQLite(bench.newFile()))
        try bench.prepare("graph build", objectDB: cases.addFolders, sqlite: cases.insertFolders)
        bench.compareSizes("graph size", cases.realm, cases.sqlite)
        cases.read()
        try cases.delete()
    }

    private var folderCount: Int { bench.rows / 100 }

    private func addFolders() throws -> Int {
        try realm.write {
            for number in 0..<folderCount {
                let folder = Folder()
                let memo = Memo()
                folder.name = Row(id: number).name
                memo.content = Row(id: number + 1).name
                folder.memo = memo
                for id in 100 * number..<100 * number + 100 {
                    let entry = Entry()
                    entry.title = Row(id: id).name
                    entry.score = Row(id: id).score
                    folder.entries.append(entry)
                }
                realm.add(folder)
            }
        }
        return realm.objects(Folder.self).count
    }

    private func insertFolders() -> Int {
        sqlite.execute(
            """
            pragma foreign_keys = on;
            create table folder(id integer primary key, name text);
            create table memo(folder integer primary key references folder on delete cascade, content text);
            create table entry(
                id integer primary key, folder integer references folder on delete cascade, position integer,
                title text, score integer);
            create index entry_folder on entry(folder, position)
            """)
        let folder = sqlite.prepare("insert into folder values(?, ?)")
        let memo = sqlite.prepare("insert into memo values(?, ?)")
        let entry = sqlite.prepare("insert into entry values(?, ?, ?, ?, ?)")
        sqlite.transaction {
            for number in 0..<folderCount {
                folder.run(number, Row(id: number).name)
                memo.run(number, Row(id: number + 1).name)
                for id in 100 * number..<100 * number + 100 {
                    entry.bind(3, id % 100)
                    entry.bind(4, Row(id: id).name)
                    entry.bind(5, Row(id: id).score)
                    entry.run(id, number)
                }
            }
        }
        return folderCount
    }

    private func read() {
        bench.compare("graph walk") {
            var total = 0
            for folder in realm.objects(Folder.self) {
                total += folder.memo?.content.utf8.count ?? 0
                for entry in folder.entries { total += entry.title.utf8.count + entry.score }
            }
            return total
        } sqlite: {
            let folders = sqlite.prepare("select id, content from folder left join memo on folder = id")
            let entries = sqlite.prepare("select title, score from entry where folder = ? order by position")
            var total = 0
            sqlite.reading {
                while folders.step() {
                    total += folders.byteCount(1)
                    entries.bind(1, folders[0])
                    while entries.step() { total += entries.byteCount(0) + entries[1] }
                }
            }
            return total
        }
        bench.compare("graph query") {
            realm.objects(Folder.self).where { $0.entries.score < 1000 }.count
        } sqlite: {
            sqlite.integer("select count(distinct folder) from entry where score < 1000")
        }
    }

    private func delete() throws {
        try bench.compare("graph delete", repeats: 1) {
            try realm.write { realm.delete(realm.objects(Folder.self).limit(folderCount / 2)) }
            return folderCount - realm.objects(Folder.self).count
        } sqlite: {
            sqlite.execute("delete from folder where id < \(folderCount / 2)")
            return sqlite.changes
        }
        // Counting costs SQLite a scan, so it is not timed.
        bench.check("graph delete", realm.objects(Entry.self).count, is: sqlite.integer("select count(*) from entry"))
    }
}
