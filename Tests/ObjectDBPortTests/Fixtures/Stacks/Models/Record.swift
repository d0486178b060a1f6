import Foundation
import RealmSwift

/// What everything that the front desk edits has in common.
@objcMembers
class Record: Object {
    dynamic var id = UUID().uuidString
    dynamic var createdAt = Date()

    override class func primaryKey() -> String? {
        return "id"
    }

    override class func shouldIncludeInDefaultSchema() -> Bool {
        return self != Record.self
    }
}

typealias Cents = Int
