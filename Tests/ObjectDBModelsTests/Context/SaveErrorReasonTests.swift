import SwiftData
import Testing

@Suite struct SaveErrorReasonTests {
    @Model final class Seat {
        @Attribute(.unique) var label: String
        @Relationship(deleteRule: .deny) var tickets: [Ticket] = []

        init(_ label: String) { self.label = label }
    }

    @Model final class Ticket {
        var price: Int = 0

        init() {}
    }

    @Test(arguments: [DatabaseErrorReason.uniqueConstraint, .deniedDelete])
    func aBrokenRuleKeepsItsKindAndGivesItsReason(reason: DatabaseErrorReason) throws {
        let container = try ModelContainer(for: Seat.self, configurations: .init(isStoredInMemoryOnly: true))
        let context = ModelContext(container)
        let seat = Seat("A")
        seat.tickets = [Ticket()]
        context.insert(seat)
        context.insert(Seat("B"))
        try context.save()

        if reason == .deniedDelete { context.delete(seat) } else { seat.label = "B" }
        let error = try #require(throws: SwiftDataError.self) { try context.save() }
        #expect(error == .modelValidationFailure)
        #expect(error.reason == reason)
    }
}
