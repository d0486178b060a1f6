import ObjectDB
import Testing

private enum Old {
    final class Note: Object {
        @Persisted var text: String
        @Persisted var stars: Int?
    }
}

private enum Defaults {
    final class Style: EmbeddedObject {
        @Persisted var color: String = "black"
        @Persisted var margins: List<Int>
    }

    final class Note: Object {
        @Persisted var text: String
        @Persisted var stars: Int = 3
        @Persisted(primaryKey: true) var id: UUID
        @Persisted var tag: ObjectId
        @Persisted var size: Double = 1.5
        @Persisted var nickname: String? = "none"
        @Persisted var terms: String = String(repeating: "long ", count: 100)
        @Persisted var style: Style? = Style(value: ["red", [1, 2]] as [Any])
        @Persisted var labels: List<String> = {
            let labels = List<String>()
            labels.append("new")
            return labels
        }()
    }
}

private enum Retyped {
    final class Note: Object {
        @Persisted var text: Int
        @Persisted var stars: Double?
    }
}

private enum Keyed {
    final class Note: Object {
        @Persisted(primaryKey: true) var text: String
        @Persisted(indexed: true) var stars: Int?
    }
}

private enum Rekeyed {
    final class Note: Object {
        @Persisted var text: String?
        @Persisted(primaryKey: true) var stars: Int?
    }
}

private enum Unique {
    final class Note: Object {
        @Persisted(unique: true) var text: String
        @Persisted var stars: Int?
    }
}

struct PropertyChangeTests {
    private let releases: Releases

    init() throws {
        releases = try Releases()
    }

    @Test func newPropertiesHaveTheirDefaultsBeforeTheBlockRuns() throws {
        try releases.start(with: Old.Note.self, [["a", 5], ["b"]])
        let realm = try releases.open(1, [Defaults.Note.self]) { migration in
            migration.enumerateObjects(ofType: "Note") { old, new in
                #expect(new?["size"] as? Double == 1.5 && old?["size"] as? Double == 1.5)
                #expect(new?["stars"] as? Int == old?["stars"] as? Int ?? 3)
                #expect((new?["style"] as? MigrationObject)?["color"] as? String == "red")
            }
        }
        let notes = Array(realm.objects(Defaults.Note.self))
        #expect(notes.map(\.stars) == [5, 3])
        #expect(notes[0].id != notes[1].id && notes[0].tag != notes[1].tag && notes[0].style != notes[1].style)
        #expect(realm.object(ofType: Defaults.Note.self, forPrimaryKey: notes[1].id)?.text == "b")
        for note in notes {
            #expect(note.nickname == "none" && note.terms.count == 500 && Array(note.labels) == ["new"])
            #expect(note.style.map { Array($0.margins) } == [1, 2])
        }
    }

    @Test func aValueThatCannotBeConvertedMustBeSetOrDiscarded() throws {
        try releases.start(with: Old.Note.self, [["12", 1], ["one"], ["many"]])
        let setOne: @Sendable (Migration) -> Void = { migration in
            migration.enumerateObjects(ofType: "Note") { old, new in
                if old?["text"] as? String == "one" { new?["text"] = 1 }
            }
        }
        #expect(try releases.failure([Retyped.Note.self]).contains("'Note.text' has changed from String to Int"))
        #expect(try releases.failure([Retyped.Note.self], setOne).contains("\"many\""))
        let realm = try releases.open(1, [Retyped.Note.self]) { migration in
            setOne(migration)
            migration.discardProperty(onType: "Note", named: "text")
        }
        #expect(Array(realm.objects(Retyped.Note.self).map(\.text)) == [12, 1, 0])
        #expect(Array(realm.objects(Retyped.Note.self).map(\.stars)) == [1, nil, nil])
    }

    @Test func aWrongValueMakesOpeningThrow() throws {
        try releases.start(with: Old.Note.self, [["a"]])
        let wrongType = try releases.failure([Old.Note.self], code: .invalidInput) { migration in
            migration.enumerateObjects(ofType: "Note") { _, new in new?["stars"] = "five" }
        }
        #expect(wrongType.contains("Note.stars") && wrongType.contains("five"))
        let missing = try releases.failure([Old.Note.self], code: .invalidInput) { migration in
            migration.enumerateObjects(ofType: "Note") { _, new in new?["text"] = nil }
        }
        #expect(missing.contains("Note.text"))
    }

    @Test func eachSetCountsThoughTheNameWasReadBefore() throws {
        try releases.start(with: Old.Note.self, [["one"], ["two"], ["three"]])
        let realm = try releases.open(1, [Retyped.Note.self]) { migration in
            migration.enumerateObjects(ofType: "Note") { old, new in
                new?["text"] = (new?["text"] as? Int ?? 9) + "\(old?["text"] ?? "")".count
            }
        }
        #expect(Array(realm.objects(Retyped.Note.self).map(\.text)) == [3, 3, 5])
    }

    @Test func duplicatesAreNamed() throws {
        try releases.start(with: Old.Note.self, [["twin", 1], ["twin", 2]])
        for type in [Keyed.Note.self, Unique.Note.self] {
            let message = try releases.failure([type])
            #expect(message.contains("'Note.text'") && message.contains("\"twin\""))
        }
        let realm = try releases.open(1, [Rekeyed.Note.self])
        #expect(realm.object(ofType: Rekeyed.Note.self, forPrimaryKey: 2)?.text == "twin")
    }

    @Test func keysMayCollideUntilTheBlockReturns() throws {
        try releases.start(with: Keyed.Note.self, [["a", 1], ["b", 2]])
        let collision = try releases.failure([Keyed.Note.self]) { $0.create("Note", value: ["b"]) }
        #expect(collision.contains("\"b\""))
        let realm = try releases.open(1, [Keyed.Note.self]) { migration in
            migration.enumerateObjects(ofType: "Note") { old, new in
                new?["text"] = old?["text"] as? String == "a" ? "b" : "a"
            }
        }
        #expect(realm.object(ofType: Keyed.Note.self, forPrimaryKey: "a")?.stars == 2)
        #expect(realm.objects(Keyed.Note.self).sorted(byKeyPath: "stars").first?.text == "b")
    }

    @Test func theKeyMovesToAnotherProperty() throws {
        try releases.start(with: Keyed.Note.self, [["a", 1], ["b"]])
        let realm = try releases.open(1, [Rekeyed.Note.self])
        try realm.write { _ = realm.create(Rekeyed.Note.self, value: ["a", 7] as [Any]) }
        #expect(realm.object(ofType: Rekeyed.Note.self, forPrimaryKey: 1)?.text == "a")
        #expect(realm.objects(Rekeyed.Note.self).count == 3)
    }
}
