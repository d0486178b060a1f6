import Foundation
import RealmSwift

@objc enum Format: Int, RealmEnum {
    case hardback, paperback, audio
}

final class Author: Object {
    @objc dynamic var name = ""
    let born = RealmOptional<Int>()
    let books = LinkingObjects(fromType: Book.self, property: "authors")

    override static func primaryKey() -> String? {
        return "name"
    }
}

final class Publisher: Object {
    @objc dynamic var name = "", city = ""
    @objc dynamic var parent: Publisher?
}

final class Genre: Object {
    @objc dynamic var name = ""
    let children = List<Genre>()
    let parents = LinkingObjects(fromType: Genre.self, property: #keyPath(Genre.children))
}

final class Book: Object {
    enum Column: String {
        case isbn, title, year
    }

    @objc dynamic var isbn = ""
    @objc dynamic var title = ""  // as on the spine
    @objc dynamic var subtitle: String? = nil
    @objc dynamic var year = 0
    @objc dynamic var cover: Data?
    @objc dynamic var publisher: Publisher?
    @objc dynamic var genre: Genre?

    /// The mean of the reviews, until there is none.
    let rating = RealmProperty<Double?>()
    let authors = List<Author>()
    let keywords = MutableSet<String>()
    let translatedTitles = Map<String, String>()
    let copies = LinkingObjects(fromType: Copy.self, property: "book")

    // Only the search screen uses these.
    @objc dynamic var isHighlighted = false
    lazy var sortTitle: String = title.hasPrefix("The ") ? String(title.dropFirst(4)) : title

    @objc var byline: String {
        return authors.map { $0.name }.joined(separator: " and ")
    }

    var stars: String {
        guard let rating = rating.value else { return "unrated" }
        return String(repeating: "*", count: Int(rating.rounded()))
    }

    override static func primaryKey() -> String? {
        return Column.isbn.rawValue
    }

    override static func indexedProperties() -> [String] {
        return [Column.title.rawValue, #keyPath(year)]
    }

    override static func ignoredProperties() -> [String] {
        return ["isHighlighted", "sortTitle"]
    }
}

final class Copy: RealmSwift.Object {
    @objc dynamic var barcode = 0
    @objc dynamic var format = Format.hardback
    @objc dynamic var book: Book!
    @objc dynamic weak var shelf: Shelf?
}

extension Copy {
    override class func primaryKey() -> String? { return #keyPath(Copy.barcode) }
}
