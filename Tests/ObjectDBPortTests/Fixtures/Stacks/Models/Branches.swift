import RealmSwift

final class Address: EmbeddedObject {
    @objc dynamic var street = ""
    @objc dynamic var postcode: String!
}

final class OpeningHours: EmbeddedObject {
    @objc dynamic var weekday: Int8 = 1
    @objc dynamic var opens = 9, closes = 17
}

@objc(STKShelf)
final class Shelf: Object {
    @objc dynamic var label = ""
    @objc dynamic var inspected = NSDate(timeIntervalSince1970: 0)
}

final class Branch: Record {
    dynamic var name = ""
    dynamic var address: Address?
    let hours = List<OpeningHours>()
    let shelves: List<Shelf> = .init()
}
