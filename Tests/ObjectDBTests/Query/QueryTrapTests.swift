import ObjectDB
import TestSupport
import Testing

/// A query that the program got wrong stops it when the query is made, before anything is read.
@Suite struct QueryTrapTests {
    enum Mistake: String, CaseIterable, Codable {
        case malformed = "at position 8"
        case malformedPredicate = "at position 1"
        case unknownProperty = "'Order' has no property 'nmae'"
        case wrongType = "'count' is of type Int"
        case wrongClass = "'customer' is of type Customer"
        case unstorableArgument = "cannot be stored"
        case block = "made from a block"
        case unknownUnmanagedProperty = "unmanaged collection of Line. The value being evaluated has no 'cost'"
        case unmanagedSortByList = "'sizes' leads to an object or a collection"
        case unmanagedSections = "unmanaged collection of Line cannot be sectioned"
        case sortByComputed = "does not lead to a @Persisted property of 'Order'."
        case sectionsByTwoProperties = "computed from exactly one of those"
        case notPersisted = "does not lead to a @Persisted property"
        case twoCollections = "has 'lines' and 'ratings'"
        case noCollection = "only if it goes through a collection"
        case tooDeep = "at most 256 levels"
        case sortByLink = "Cannot sort 'Order' by 'customer'"
        case sortThroughList = "leads through a collection"
        case distinctByLink = "Cannot distinguish 'Order' by 'customer'"
        case sumOfText = "the sum of 'Order.title'"
        case negativeLimit = "cannot be negative"
        case noSuchSection = "has 3 sections, so index 3 is out of range"
    }

    /// `count == 2`, inside conditions that would need `depth` pairs of parentheses.
    static func nested(_ depth: Int, in order: Query<Shop.Order>) -> Query<Bool> {
        (0..<depth).reduce(order.count == 2) { inner, _ in (inner || order.count < 0) && order.count > 0 }
    }

    static func make(_ mistake: Mistake) throws {
        let orders = try Shop().orders
        switch mistake {
        case .malformed: _ = orders.filter("count >")
        case .malformedPredicate: _ = NSPredicate(format: "== 1")
        case .unknownProperty: _ = orders.filter("nmae == 1")
        case .wrongType: _ = orders.filter("count == %@", "1")
        case .wrongClass: _ = orders.filter("customer == %@", orders[0])
        case .unstorableArgument: _ = orders.filter("count == %@", (1, 2))
        case .block: _ = orders.filter(NSPredicate { _, _ in true })
        case .unknownUnmanagedProperty: _ = orders[0].detached().lines.filter("cost > 1")
        case .unmanagedSortByList: _ = orders[0].detached().lines.sorted(byKeyPath: "sizes")
        case .unmanagedSections: _ = Shop.Order().lines.sectioned(by: \.price)
        case .sortByComputed: _ = orders.sorted(by: \.initial)
        case .sectionsByTwoProperties: _ = orders.sectioned(by: \.label)
        case .notPersisted: _ = orders.where { $0.isInvalidated }
        case .twoCollections: _ = orders.where { ($0.lines.price > 1 && $0.ratings > 1).count > 0 }
        case .noCollection: _ = orders.where { $0.isGift.count > 0 }
        case .tooDeep: _ = orders.where { nested(257, in: $0) }
        case .sortByLink: _ = orders.sorted(byKeyPath: "customer")
        case .sortThroughList: _ = orders.sorted(byKeyPath: "lines.price")
        case .distinctByLink: _ = orders.distinct(by: ["customer"])
        case .sumOfText: _ = orders.sum(ofProperty: "title") as Int
        case .negativeLimit: _ = orders.limit(-1)
        case .noSuchSection: _ = orders.sectioned(by: \.state)[3]
        }
    }

    @Test(arguments: Mistake.allCases) func itTraps(mistake: Mistake) async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            [mistake = mistake as Mistake] in try QueryTrapTests.make(mistake)
        }
        #expect(trapMessage(result).contains(mistake.rawValue))
    }
}
