import TestSupport
import Testing

/// A short version of the simulation that `make stress` runs.
struct SimulationTests {
    @Test func everyInterleavingAgreesWithTheModel() async throws {
        let outcome = try await Command.run(product: "objectdb-simulation", ["explore", "40", "1"])
        #expect(outcome.status == 0, "\(outcome.output)\(outcome.errors)")
    }

    @Test func aSeedReplaysExactly() async throws {
        let together = try await Command.run(product: "objectdb-simulation", ["replay", "101", "3"])
        var apart = ""
        for seed in 101...103 {
            apart += try await Command.run(product: "objectdb-simulation", ["replay", "\(seed)"]).output
        }
        #expect(together.status == 0, "\(together.errors)")
        #expect(together.output == apart)
    }
}
