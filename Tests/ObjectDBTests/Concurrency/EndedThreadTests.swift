import ObjectDB
import Testing

@Suite struct EndedThreadTests {
    /// `@unchecked Sendable`: one thread uses it at a time, and each is joined before the next starts.
    final class Openings: @unchecked Sendable {
        let configuration = Realm.Configuration(inMemoryIdentifier: UUID().uuidString, objectTypes: [Zoo.Person.self])
        var realms: [Realm?] = []
    }

    /// A new thread gets the stack, and so the `pthread_t`, of one that has been joined.
    @Test func aNewThreadDoesNotInheritTheRealmOfOneThatEnded() {
        let openings = Openings()
        for _ in 0..<2 {
            var thread = pthread_t()
            pthread_create(
                &thread, nil,
                { context in
                    let openings = Unmanaged<Openings>.fromOpaque(context!).takeUnretainedValue()
                    openings.realms.append(try? Realm(configuration: openings.configuration))
                    return nil
                }, Unmanaged.passUnretained(openings).toOpaque())
            pthread_join(thread, nil)
        }
        #expect(openings.realms[0] != openings.realms[1])
    }
}
