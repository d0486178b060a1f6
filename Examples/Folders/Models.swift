import RealmSwift

final class Memo: EmbeddedObject {
    @Persisted(fullText: true) var content: String
    @Persisted var registrationDate: Date
    @Persisted var editDate: Date
}

final class Item: Object {
    @Persisted(fullText: true) var title: String
}

final class Folder: Object {
    @Persisted var id: ObjectId
    @Persisted var name: String
    @Persisted var favorite: Bool
    @Persisted var nameDescription: String
    /// Embedded, so it is deleted with its folder.
    @Persisted var memo: Memo?
    /// Links, so the items outlive their folder unless they are deleted too.
    @Persisted var detail: List<Item>
}
