import ObjectDBCore
import TestSupport
import Testing

@testable import ObjectDB

@Suite struct ReflectionTests {
    static let source = """
        import Boxes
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

        // These are refused even if the models come from a module that has reflection.
        struct Values { let size = 1 }
        final class View: Projection<Box> { @Projected(\\Box.size) var width }
        let realm = try Realm(configuration: Realm.Configuration(inMemoryIdentifier: "boxes", objectTypes: [Box.self]))
        do {
            try realm.write { realm.create(Box.self, value: Values()) }
        } catch {
            print(error)
        }
        fflush(nil)
        _ = View(projecting: Box())
        """

    @Test(arguments: ["-disable-reflection-names", "-disable-reflection-metadata"])
    func aBuildWithoutReflectionIsRefused(flag: String) async throws {
        let directory = try TemporaryDirectory()
        let library = try await Command.buildModule(
            "Boxes", source: "import ObjectDB; public final class Box: Object { @Persisted public var size: Int }",
            in: directory.url)
        let program = try await directory.build("pairs", source: Self.source, options: library + ["-Xfrontend", flag])
        let outcome = try await Command.run([program.path], environment: ["SWIFT_BACKTRACE": "enable=no"])
        #expect(outcome.output.hasPrefix("invalidInput The class 'pairs.Pair' was compiled without reflection"))
        #expect(outcome.output.contains("The struct 'pairs.Values' was compiled without reflection"))
        #expect(outcome.errors.contains("The class 'pairs.View' was compiled without reflection"))
        withExtendedLifetime(directory) {}
    }

    @Test(arguments: [0, 4, 100] as [UInt])
    func anUnknownSectionTableIsRefused(version: UInt) {
        let error = #expect(throws: DatabaseError.self) {
            try ([version] + Array(repeating: 0, count: 9)).withUnsafeBytes { table in
                try LoadedClasses.models(inSectionTables: [try #require(table.baseAddress)])
            }
        }
        #expect(error?.description.contains("lists its types in a way that ObjectDB does not know") == true)
    }
}
