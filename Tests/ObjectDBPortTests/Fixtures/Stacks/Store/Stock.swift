import Foundation
import RealmSwift

func stock(_ realm: Realm) throws {
    let bronte = Author(value: ["name": "Charlotte Brontë"])
    bronte.born.value = 1816
    let collins = Author(value: ["name": "Wilkie Collins"])
    let publisher = Publisher(value: ["name": "Smith, Elder", "city": "London"])
    let gothic = Genre(value: ["name": "Gothic"])
    let shelf = Shelf(value: ["label": "A1"])
    let branch = Branch(value: ["name": "Central", "address": ["1 High Street", "AB1"], "hours": [[1], [6, 10, 13]]])
    branch.shelves.append(shelf)

    try realm.write {
        realm.add(Genre(value: ["Fiction", [gothic]]))
        realm.add(Librarian(value: ["fullName": "Ida Marsh", "branch": branch]))
        realm.add(Setting(value: ["currency", "GBP"]))
        let titles = [("Villette", 1853, bronte), ("Jane Eyre", 1847, bronte), ("The Moonstone", 1868, collins)]
        for (number, (title, year, author)) in titles.enumerated() {
            let book = Book(value: ["isbn": "B\(number)", "title": title, "year": year, "keywords": ["novel"]])
            book.authors.append(author)
            book.publisher = publisher
            book.genre = gothic
            book.translatedTitles["de"] = year == 1868 ? "Der Monddiamant" : nil
            realm.add(Copy(value: [100 + number, Format.paperback.rawValue, book, shelf]))
        }
    }
}
