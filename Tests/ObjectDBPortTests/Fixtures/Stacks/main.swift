import Foundation
import RealmSwift

// A day at a lending library, on a file that the first release of the app left behind.

let url = URL(fileURLWithPath: CommandLine.arguments[1])
let today = Date(timeIntervalSince1970: 1_700_000_000)

try autoreleasepool {
    let old = try Realm(configuration: .init(fileURL: url, objectTypes: [Database.FirstRelease.Patron.self]))
    try old.write { old.add(Database.FirstRelease.Patron(value: ["m1", "Ann", "Lee", "ann@example.org"])) }
}
print("Needs a migration:", Database.isTooOld(at: url))

let realm = try Realm(configuration: Database.configuration(at: url))
let ann = realm.object(ofType: Member.self, forPrimaryKey: "m1")!
print(ann.greet(), ann.email!, ann.loanLimit.value!)
try stock(realm)

let desk = Desk(realm: realm)
try desk.importReviews(#"[{"isbn": "B1", "score": 5}, {"isbn": "B1", "score": 3}]"#)
for book in desk.search("bronte") {
    print(
        book.sortTitle, book.byline, book.authors[0].born.value ?? 0, book.stars, book.copies[0].format, separator: "; "
    )
}

desk.watch(ann)
try realm.write { ann.loanLimit.value = 2 }
let loans = try (100...102).compactMap { try desk.lend($0, to: ann, on: today) }
let later = today + 25 * 86_400
print("Overdue:", desk.overdue(on: later).map { $0.item!.book.title }.joined(separator: ", "))
try desk.takeBack(loans[0], on: later)
try realm.write {
    let hold = Hold(value: ["member": ann, "book": desk.search("moon")[0]])
    hold.preferredFormat.value = .audio
    realm.add(hold)
}
print("Fine:", loans[0].fines[0].amount, loans[0].fines[0].reason)
print("Audio holds:", realm.objects(Hold.self).filter("preferredFormat == %d", Format.audio.rawValue).count)
try realm.write { realm.deleteWithParts(loans[0]) }
print("Left:", realm.objects(Loan.self).count, "loan,", realm.objects(Fine.self).count, "fines")

for type in realm.schema.objectSchema {
    print("\(type.className):", type.properties.map { $0.description }.joined(separator: ", "))
}
