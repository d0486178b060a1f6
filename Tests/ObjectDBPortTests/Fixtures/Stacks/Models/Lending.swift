import Foundation
import RealmSwift

final class Member: Person {
    dynamic var email: String?
    let loanLimit = RealmOptional<Int>(3)
    let loans = LinkingObjects(fromType: Loan.self, property: "member")

    var canBorrow: Bool {
        return loans.filter("returnedAt == nil").count < (loanLimit.value ?? .max)
    }

    override class func indexedProperties() -> [String] {
        return super.indexedProperties() + ["email"]
    }
}

final class Loan: Record {
    dynamic var member: Member?
    dynamic var item: Copy?
    dynamic var dueAt = Date.distantFuture
    dynamic var returnedAt: Date?
    let fines = List<Fine>()

    static let length: TimeInterval = 21 * 86_400

    init(_ item: Copy, to member: Member, on day: Date) {
        self.item = item
        self.member = member
        dueAt = day + Loan.length
        super.init()
    }

    override init() {
        super.init()
    }
}

final class Fine: Object {
    @objc private(set) dynamic var amount: Cents = 0
    @objc private dynamic var reasonCode = Reason.late.rawValue

    enum Reason: String {
        case late, damaged
    }

    var reason: Reason { return Reason(rawValue: reasonCode) ?? .late }

    convenience init(_ amount: Cents, for reason: Reason) {
        self.init()
        self.amount = amount
        reasonCode = reason.rawValue
    }
}

final class Hold: Record {
    dynamic var member: Member?
    dynamic var book: Book?
    let preferredFormat = RealmProperty<Format?>()
}

final class Review: Object, Decodable {
    @objc dynamic var isbn = ""
    @objc dynamic var score = 0
    #if DEBUG
        @objc dynamic var testNote: String?
    #endif
}

/// It came later, and so is in the new style.
final class Setting: Object {
    @Persisted(primaryKey: true) var key: String
    @Persisted var text: String
}
