import ObjectDB

private enum Unindexed {
    final class Document: Object {
        @Persisted var id: Int
        @Persisted var body: String
    }
}

private final class Document: Object {
    @Persisted var id: Int
    @Persisted(fullText: true) var body: String
}

/// Made-up prose that follows Zipf's law: the word of rank r occurs in proportion to 1/r, and common words are short.
private struct Corpus {
    /// By rank, from the most common.
    let words: [String] = (1...100_000).map { rank in
        let length = 2 + (Int.bitWidth - rank.leadingZeroBitCount) / 3 + mix(rank, below: 4)
        return String(decoding: (0..<length).map { UInt8(0x61 + mix(16 * rank + $0, below: 26)) }, as: UTF8.self)
    }

    /// From 20 to 120 words.
    func body(of id: Int) -> String {
        (0..<20 + mix(id, below: 101)).map { place in
            let share = Double(mix(128 * id + place + 9_000_000, below: 1 << 30)) / Double(1 << 30)
            return words[Int(pow(Double(words.count), share)) - 1]
        }
        .joined(separator: " ")
    }
}

/// Full-text search beside FTS5, on a document for every five rows. Each side indexes text that it already holds.
@MainActor
func runTextSearch(_ bench: Bench) throws {
    guard bench.wants("text build", "text size", "text rare", "text common", "text prefix") else { return }
    let corpus = Corpus()
    let file = bench.newFile()
    let sqlite = SQLite(bench.newFile())
    try store((0..<bench.rows / 5).map(corpus.body), at: file, and: sqlite)
    let before = (objectDB: Bench.megabytes(of: file), sqlite: Bench.megabytes(of: sqlite.url))

    let built = try Bench.time {
        try Realm(configuration: Realm.Configuration(fileURL: file, objectTypes: [Document.self]))
    }
    let baseline = Bench.time {
        sqlite.execute("create virtual table words using fts5(body, content = document, content_rowid = id)")
        sqlite.execute("insert into words(words) values('rebuild'); pragma wal_checkpoint(truncate)")
    }
    bench.report("text build", built.milliseconds, against: baseline.milliseconds, target: 1.5)
    bench.report(
        "text size", Bench.megabytes(of: file) - before.objectDB,
        against: Bench.megabytes(of: sqlite.url) - before.sqlite,
        target: 1.5, unit: "MB")

    let searches: KeyValuePairs<String, [String]> = [
        "text rare": (0..<200).map { corpus.words[10000 + 400 * $0] },
        "text common": (0..<10).map { corpus.words[5 * $0] },
        "text prefix": (0..<20).map { corpus.words[100 + 50 * $0].prefix(3) + "*" },
    ]
    let documents = built.result.objects(Document.self)
    let select = sqlite.prepare("select rowid from words where words match ? order by bm25(words), rowid limit 20")
    for (name, texts) in searches {
        // The answer depends on the order of the best twenty.
        bench.compare(name, target: 1) {
            texts.reduce(0) { answer, text in
                documents.search(\.body, for: text).limit(20).reduce(answer) { 31 &* $0 &+ $1.id }
            }
        } sqlite: {
            sqlite.reading {
                texts.reduce(into: 0) { answer, text in
                    select.bind(1, text)
                    while select.step() { answer = 31 &* answer &+ select[0] }
                }
            }
        }
    }
}

private func store(_ bodies: [String], at file: URL, and sqlite: SQLite) throws {
    let realm = try Realm(configuration: Realm.Configuration(fileURL: file, objectTypes: [Unindexed.Document.self]))
    try realm.write {
        for (id, body) in bodies.enumerated() { realm.create(Unindexed.Document.self, value: [id, body]) }
    }
    sqlite.execute("create table document(id integer primary key, body text)")
    let insert = sqlite.prepare("insert into document values(?, ?)")
    sqlite.transaction { for (id, body) in bodies.enumerated() { insert.run(id, body) } }
    sqlite.execute("pragma wal_checkpoint(truncate)")
}
