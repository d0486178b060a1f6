import Foundation

class Person: Record {
    dynamic var fullName = ""
    dynamic var address: Address?
    private var greetings = 0

    override class func indexedProperties() -> [String] { return ["fullName"] }

    func greet() -> String {
        greetings += 1
        return "Hello, \(fullName)"
    }
}

final class Librarian: Person {
    dynamic var branch: Branch?
    @nonobjc var isAtDesk = false
}
