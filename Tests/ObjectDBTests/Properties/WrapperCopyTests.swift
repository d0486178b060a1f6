import ObjectDB
import TestSupport
import Testing

/// A `Persisted` is a struct, and `Mirror` or an encoder can keep a copy of it for longer than its object lives.
@Suite struct WrapperCopyTests {
    final class Sign: Object {
        @Persisted var word: String?

        func takeWrapper(of other: Sign) { _word = other._word }
    }

    final class Ticket: Object, Codable {
        @Persisted var token: UUID
    }

    func wrapper(of object: Object) throws -> any Encodable {
        try #require(Mirror(reflecting: object).children.first?.value as? any Encodable)
    }

    func decoded<T: Decodable>(_ wrapper: any Encodable, as type: T.Type) throws -> T {
        try JSONDecoder().decode(type, from: JSONEncoder().encode(wrapper))
    }

    static func signs() throws -> Results<Sign> {
        let realm = try makeRealm(Sign.self)
        try realm.write { realm.add(["left", "right"].map { Sign(value: [$0]) }) }
        return realm.objects(Sign.self)
    }

    @Test func aCopyThatOutlivesItsAccessorReadsTheSameObject() throws {
        let signs = try Self.signs()
        let copy = try wrapper(of: signs[0])
        let reusers = (0..<8).map { _ in signs[1] }
        #expect(try decoded(copy, as: String.self) == "left")
        withExtendedLifetime(reusers) {}
    }

    @Test func aCopyThatOutlivesItsRealmThrows() throws {
        let copy = try wrapper(of: Self.signs()[0])
        #expect(throws: EncodingError.self) { try JSONEncoder().encode(copy) }
    }

    @Test func aCopyThatOutlivesAnUnmanagedObjectReadsNoOther() throws {
        let copy = try wrapper(of: Ticket())
        let reusers = (0..<8).map { _ in Ticket() }
        #expect(try !reusers.map(\.token).contains(decoded(copy, as: UUID.self)))
    }

    @Test func anObjectThatIsMadeAfterAnAccessorKeepsTheDefaultThatItEncodes() throws {
        let realm = try makeRealm(Ticket.self)
        _ = try realm.write { realm.create(Ticket.self) }
        let ticket = Ticket()
        #expect(try decoded(wrapper(of: ticket), as: UUID.self) == ticket.token)
    }

    @Test func aManagedWrapperInAnUnmanagedObjectTraps() async {
        let result = await #expect(processExitsWith: .failure, observing: [\.standardErrorContent]) {
            let sign = Sign()
            sign.takeWrapper(of: try WrapperCopyTests.signs()[0])
            _ = sign.word
        }
        #expect(trapMessage(result).contains("wrapper of a managed object"))
    }
}
