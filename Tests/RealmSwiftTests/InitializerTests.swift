import RealmSwift
import Testing

/// Models are made by `init()` in generic code, and every other kind of initializer keeps its meaning beside that.
@Suite struct InitializerTests {
    class Ticket: Object {
        @Persisted var origin = "declared"

        convenience init(origin: String = "argument") {
            self.init()
            self.origin = origin
        }

        static func blank() -> Self { Self() }

        func sibling() -> Self { type(of: self).init() }
    }

    final class Pass: Ticket {
        override init() {
            super.init()
            origin = "override"
        }
    }

    final class Stamp: EmbeddedObject, Decodable {
        @Persisted var number = 1
    }

    func make<T: ObjectBase>(_: T.Type) -> T { T() }

    @Test func genericCodeRunsTheClassesOwnInitializer() {
        let kind: Object.Type = Pass.self
        let made = [make(Pass.self), Pass.blank(), Pass().sibling(), kind.init() as? Pass]
        #expect(made.map { $0?.origin } == Array(repeating: "override", count: 4))
        #expect(make(Stamp.self).number == 1)
    }

    @Test func otherInitializersAreChosenAsBefore() throws {
        #expect(Ticket().origin == "declared")
        #expect(Ticket(origin: "given").origin == "given")
        #expect(try JSONDecoder().decode(Stamp.self, from: Data(#"{"number": 4}"#.utf8)).number == 4)
    }
}
