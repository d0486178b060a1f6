import Foundation
import RealmSwift

/// The front desk: searching, lending and taking back.
final class Desk {
    let realm: Realm
    private var tokens: [NotificationToken] = []

    init(realm: Realm) {
        self.realm = realm
    }

    func search(_ text: String) -> Results<Book> {
        return realm.objects(Book.self)
            .filter("title CONTAINS[cd] %@ OR ANY authors.name CONTAINS[cd] %@", text, text)
            .sorted(byKeyPath: #keyPath(Book.year))
    }

    func overdue(on day: Date) -> Results<Loan> {
        let predicate = NSPredicate(format: "%K < %@ AND returnedAt == nil", #keyPath(Loan.dueAt), day as NSDate)
        return realm.objects(Loan.self).filter(predicate).sorted(byKeyPath: #keyPath(Loan.item.book.title))
    }

    func lend(_ barcode: Int, to member: Member, on day: Date) throws -> Loan? {
        guard let item = realm.object(ofType: Copy.self, forPrimaryKey: barcode) else { throw Realm.Error.callFailed }
        guard member.canBorrow else { return nil }
        let loan = Loan(item, to: member, on: day)
        try realm.write { realm.add(loan) }
        return loan
    }

    func takeBack(_ loan: Loan, on day: Date) throws {
        try realm.write {
            loan.returnedAt = day
            let daysLate = Int(day.timeIntervalSince(loan.dueAt) / 86_400)
            if daysLate > 0 { loan.fines.append(Fine(25 * daysLate, for: .late)) }
        }
    }

    func importReviews(_ json: String) throws {
        let reviews = try JSONDecoder().decode([Review].self, from: Data(json.utf8))
        try realm.write {
            realm.add(reviews)
            for book in realm.objects(Book.self) {
                book.rating.value = realm.objects(Review.self).filter("isbn == %@", book.isbn).average(
                    ofProperty: "score")
            }
        }
    }

    func watch(_ member: Member) {
        let loans = realm.objects(Loan.self).filter("returnedAt == nil").observe { change in
            if case .update(let open, let deletions, let insertions, _) = change {
                print("Board: \(open.count) out, +\(insertions.count) -\(deletions.count)")
            }
        }
        let card = member.observe(keyPaths: ["loanLimit"]) { change in
            if case .change(_, let properties) = change { print("Card: \(properties.map { $0.name })") }
        }
        tokens = [loans, card]
        realm.refresh()
    }
}
