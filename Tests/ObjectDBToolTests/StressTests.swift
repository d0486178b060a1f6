import TestSupport
import Testing

/// Short versions of `make stress`.
struct StressTests {
    @Test(arguments: ["kills 15 1", "damage 100 1", "churn 5000", "full-disk 2"])
    func survives(run: String) async throws {
        let outcome = try await Command.run(product: "objectdb-stress", run.split(separator: " ").map(String.init))
        #expect(outcome.status == 0 && !outcome.output.isEmpty, "\(outcome.errors)")
    }
}
