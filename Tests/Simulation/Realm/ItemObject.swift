import ObjectDB

/// An item, as the model of one program or another declares it.
protocol ItemObject: Object, SendableMetatype {
    /// Classes that only this model has.
    static var companions: [Object.Type] { get }

    var id: Int { get }
    var serial: Int { get }
    var size: Int { get set }
    var code: String? { get set }
    var text: String { get set }
    var label: Label? { get set }
    var numbers: List<Int> { get }
    var friends: List<Self> { get }
    var part: Self? { get set }
    var lid: Self? { get set }
}

extension ItemObject {
    static var companions: [Object.Type] { [] }

    var contents: ItemValue {
        ItemValue(
            id: id, serial: serial, size: size, code: code, text: text, label: label?.text, numbers: Array(numbers),
            friends: friends.map(\.id), part: part?.id, lid: lid?.id)
    }

    static func items(in realm: Realm) -> Items { Items(all: realm.objects(Self.self).map(\.contents)) }

    static func find(_ id: Int?, in realm: Realm) -> Self? {
        id.flatMap { realm.object(ofType: Self.self, forPrimaryKey: $0) }
    }

    /// The query that ``Items/sorted(fromSize:)`` answers.
    static func sorted(fromSize size: Int, in realm: Realm) -> Results<Self> {
        realm.objects(Self.self).filter("size >= %@", size)
            .sorted(by: [ObjectDB.SortDescriptor(keyPath: "size"), ObjectDB.SortDescriptor(keyPath: "id")])
    }

    static func apply(_ edit: Edit, in realm: Realm, hasCrates: Bool) {
        switch edit {
        case .add(let id, let serial, let size):
            var values: [String: Any] = ["id": id, "serial": serial, "size": size, "text": Text.first(of: serial)]
            if hasCrates, !serial.isMultiple(of: 2) {
                values["weight"] = serial
                realm.dynamicCreate(Family.Crate.className(), value: values)
            } else {
                realm.create(Self.self, value: values)
            }
        case .delete(let id): find(id, in: realm).map(realm.delete)
        case .change(let id, let change): find(id, in: realm)?.apply(change, in: realm)
        }
    }

    private func apply(_ change: Edit.Change, in realm: Realm) {
        switch change {
        case .size(let new): size = new
        case .upsertSize(let new): realm.create(Self.self, value: ["id": id, "size": new], update: .modified)
        case .code(let new): code = new?.string
        case .text(let new): text = new.string
        case .label(let new): label = new.map { Label(value: [$0]) }
        case .insertNumbers(let new, let place): numbers.insert(contentsOf: new, at: place)
        case .removeNumbers(let places): numbers.removeSubrange(places)
        case .addFriend(let id): Self.find(id, in: realm).map(friends.append)
        case .removeFriend(let place): friends.remove(at: place)
        case .part(let id): part = Self.find(id, in: realm)
        case .lid(let id): lid = Self.find(id, in: realm)
        }
    }
}
