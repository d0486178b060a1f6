import ObjectDB
import TestSupport
import Testing

struct SearchTests {
    final class Note: Object {
        @Persisted var id: Int
        @Persisted(fullText: true) var text: String?
        @Persisted var copy: String?
    }

    final class Binder: Object {
        @Persisted var cover: Note?
        @Persisted var notes: List<Note>
        @Persisted var text: List<String>
    }

    private static let texts: [String?] = [
        "The quick brown fox", "Quick, QUICK: a fox’s e-mail!", "Crème brûlée, Straße 42", "cre\u{300}me ﬁne",
        "東京タワーに行きました", "北京和南京", "ｶﾞｲﾄﾞ ＡＢＣ 京", "서울에서 Привет", "", nil, "soft\u{ad}ware ❤️ iPhone15を買う",
    ]

    private func fill(_ realm: Realm, with texts: [String?] = texts) throws -> Results<Note> {
        try realm.write {
            for (id, text) in texts.enumerated() { realm.create(Note.self, value: [id, text as Any, text as Any]) }
        }
        return realm.objects(Note.self)
    }

    @Test func everyFormFindsTheSameWords() throws {
        let notes = try fill(makeRealm(Note.self))
        let unmanaged = List<Note>()
        unmanaged.append(objectsIn: notes.map { Note(value: $0) })
        let searches: KeyValuePairs<String, [Int]> = [
            "fox": [1, 0], "quick": [1, 0], "fox BROWN": [0], "qui": [], "qui*": [1, 0], "fox -brown": [1],
            "fox -bro*": [1],
            "\"quick brown\"": [0], "\"brown quick\"": [], "“quick brown”": [0], "\"quick bro\"*": [0],
            "\"quick br*": [0],
            "fox -\"quick brown\"": [1], "e-mail": [1], "mail-e": [], "fox's": [1], "CREME": [3, 2], "strasse 42": [2],
            "fine": [3], "東京": [4], "京": [6, 5, 4], "京タワ": [4], "京東": [], "ました": [4], "た": [4], "南京　北京": [5],
            "ガイド abc": [6], "カイト": [], "서울": [7], "ПРИВЕТ": [7], "software": [10], "iphone15 買う": [10],
            "-fox -creme -京": [7, 8, 10], "": [], " * - \" ": [], "❤️": [], "fox AND": [], "%@ '(\0": [],
        ]
        for (search, expected) in searches {
            let ranked = Array(notes.search(\.text, for: search).map(\.id))
            #expect(Set(ranked) == Set(expected), "\(search)")
            #expect(notes.search(\.copy, for: search).map(\.id) == ranked, "\(search)")
            #expect(notes.where { $0.text.matches(search: search) }.map(\.id) == expected.sorted(), "\(search)")
            #expect(try notes.matching("text TEXT %@", search).count == expected.count, "\(search)")
            #expect(notes.filter("NOT text TEXT %@", search).count == notes.count - expected.count, "\(search)")
            #expect(Set(unmanaged.search(\.text, for: search).map(\.id)) == Set(expected), "\(search)")
        }
    }

    @Test func rarerWordsRepeatsAndShortTextsRankHigher() throws {
        let notes = try fill(
            makeRealm(Note.self), with: ["tea cake x x", "tea tea cake x", "tea cake cake x", "tea", "tea"])
        #expect(notes.search(\.text, for: "tea").map(\.id) == [3, 4, 1, 0, 2])
        #expect(notes.search(keyPath: "text", for: "tea cake").map(\.id) == [2, 1, 0])
        #expect(notes.search(\.text, for: "tea").where { $0.id < 4 }.limit(2).map(\.id) == [3, 1])
        #expect(notes.search(\.text, for: "cake").sorted(by: \.id).map(\.id) == [0, 1, 2])
        let unmanaged = List<Note>()
        unmanaged.append(objectsIn: notes.map { Note(value: $0) })
        #expect(unmanaged.search(\.text, for: "tea").map(\.id) == [3, 4, 1, 0, 2])
    }

    @Test func theIndexServesSearchesAndNothingElse() throws {
        let realm = try makeRealm(Note.self, Binder.self)
        let notes = try fill(realm)
        try realm.write { realm.create(Binder.self, value: [notes[0], [notes[0], notes[2], notes[1]], ["a"]]) }
        let binders = realm.objects(Binder.self)
        #expect(notes.search(\.text, for: "fox").explain() == "Find 2 rows in the index on Note(text)\nSort")
        #expect(notes.filter("text TEXT 'fox' OR text TEXT 'creme'").explain().hasPrefix("Find 4 rows"))
        #expect(binders.search(\.cover?.text, for: "fox").explain().contains("by way of the index on Note(text)"))
        #expect(binders.search(\.cover?.text, for: "\"fox brown\"").isEmpty)
        #expect(binders.where { $0.notes.text.matches(search: "creme") }.count == 1)
        #expect(binders[0].notes.search(\.text, for: "quick").map(\.id) == [1, 0])
        #expect(notes.where { $0.text == "北京和南京" }.map(\.id) == [5])
        #expect(notes.sorted(by: \.text).explain() == "Scan Note\nSort")
        #expect(realm.schema["Note"]?["text"]?.description == "text: String? (full text)")
    }

    @Test func aPropertyMayStillBeCalledText() throws {
        let realm = try makeRealm(Note.self, Binder.self)
        try realm.write { realm.create(Binder.self).text.append("a b") }
        #expect(realm.objects(Binder.self).filter("ANY text == 'a b' AND ANY text TEXT 'b'").count == 1)
        expectError(.invalidInput, mentioning: "TEXT does not apply to 'id'") {
            try realm.objects(Note.self).matching("id TEXT 'a'")
        }
    }

    @Test func longTextsAndLongWordsAreCounted() throws {
        let fixture = try Fixture(Note.self)
        let word = String(repeating: "x", count: 300)
        let notes = try fill(fixture.open(), with: [String(repeating: "a ", count: 33000), word, "a b"])
        #expect(notes.search(\.text, for: "a").map(\.id) == [0, 2])
        #expect(notes.search(\.text, for: word).map(\.id) == [1])
        #expect(notes.search(\.text, for: String(word.prefix(127))).isEmpty)
        #expect(try fixture.faults() == [])
    }

    @Test func frozenResultsKeepTheirAnswer() throws {
        let fixture = try Fixture(Note.self)
        let realm = try fixture.open()
        let found = try fill(realm).search(\.text, for: "quick")
        let frozen = found.freeze()
        try realm.write { realm.delete(found[0]) }
        #expect(frozen.map(\.id) == [1, 0])
        #expect(frozen.thaw()?.map(\.id) == [0])
        withExtendedLifetime(fixture) {}
    }

    #if Encryption
        @Test func anEncryptedFileShowsNoWord() throws {
            let directory = try TemporaryDirectory()
            var configuration = Realm.Configuration(
                fileURL: directory.file(), encryptionKey: Data(0..<64), objectTypes: [Note.self])
            let realm = try Realm(configuration: configuration)
            let notes = try fill(realm, with: (0..<600).map { "secret\($0 % 7) word\($0) classified" })
            #expect(notes.search(\.text, for: "secret3 word1*").count == 17)
            #expect(try Data(contentsOf: directory.file()).range(of: Data("classified".utf8)) == nil)
            configuration.fileURL = directory.file("copy")
            try realm.writeCopy(configuration: configuration)
            #expect(
                try Realm(configuration: configuration).objects(Note.self).search(\.text, for: "classified").count
                    == 600)
        }
    #endif
}
