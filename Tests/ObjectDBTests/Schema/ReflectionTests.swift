import TestSupport
import Testing

@Suite struct ReflectionTests {
    static let source = """
        import ObjectDB

        final class Pair: Object, Codable {
            @Persisted var left: Int
            @Persisted var right: UUID
        }
        _ = Pair()
        do {
            _ = try Realm(configuration: Realm.Configuration(inMemoryIdentifier: "pairs"))
        } catch let error as Realm.Error {
            print(error.code, error)
        }
        """

    @Test(arguments: ["-disable-reflection-names", "-disable-reflection-metadata"])
    func aBuildWithoutReflectionIsRefused(flag: String) async throws {
        let directory = try TemporaryDirectory()
        let program = try await directory.build("pairs", source: Self.source, options: ["-Xfrontend", flag])
        let output = try await Command.run([program.path]).output
        #expect(output.hasPrefix("invalidInput The class 'pairs.Pair' was compiled without reflection"))
        withExtendedLifetime(directory) {}
    }
}
