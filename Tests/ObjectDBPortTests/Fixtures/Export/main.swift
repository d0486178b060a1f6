import RealmSwift

// Stands in for both ends of a move: it exports a file with every kind of value and link, and makes an empty one.

final class Team: Object {
    @Persisted(primaryKey: true) var id: ObjectId
    @Persisted var captain: Player?
    @Persisted var ground: Ground?
    @Persisted var notes: List<Note>
    @Persisted var byShirt: Map<String, Player?>
}

final class Player: Object {
    @Persisted(primaryKey: true) var name: String
    @Persisted var team: Team?
    @Persisted var rivals: MutableSet<Player>
    @Persisted var born = Date(timeIntervalSince1970: -0.123456789123)
    @Persisted var photo = Data([0, 255])
    @Persisted var height = 0.1 + 0.2
    @Persisted var form: Float = 1.234
    @Persisted var wage: Decimal128 = "1234.501"
    @Persisted var goals = Int.max
    @Persisted var isFit = true
    @Persisted var card: UUID?
    @Persisted var times: List<Double?>
    @Persisted var extra: AnyRealmValue

    override class func propertiesMapping() -> [String: String] { ["goals": "scored"] }
}

final class Ground: EmbeddedObject {
    @Persisted var name: String
    @Persisted var tag: Tag?
}

final class Note: Object {
    @Persisted var author: Player?
    @Persisted var reply: Note?
    @Persisted var ground: Ground?
}

final class Tag: Object {
    @Persisted var text: String
}

final class Unused: Object {
    @Persisted var number: Int
}

let realm = try Realm(fileURL: URL(filePath: "old.realm"))
try realm.write {
    let tags = ["1,5", "=\"é\"\n"].map { Tag(value: [$0]) }
    let ann = Player(value: ["name": "Ann", "card": UUID(), "times": [1e-7, NSNull(), -Double.infinity], "extra": 7])
    let bob = Player(value: ["name": "007", "extra": "text"])
    let notes = [Note(value: ["author": bob]), Note(value: ["ground": ["Away", tags[0]]]), Note()]
    let team = Team(value: ["captain": ann, "ground": ["Home", tags[1]], "notes": [notes[1], notes[0], notes[1]]])
    realm.add(tags)
    realm.add([ann, bob])
    realm.add(notes)
    realm.add([team, Team()])
    notes[0].reply = notes[2]
    ann.team = team
    ann.rivals.insert(bob)
    team.byShirt["9"] = bob
    team.byShirt.updateValue(nil, forKey: "10")
}
try exportJSON(from: realm, to: URL(filePath: "exported"))
_ = try Realm(fileURL: URL(filePath: "new.realm"))
