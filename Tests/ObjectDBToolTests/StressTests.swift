import TestSupport
import Testing

/// Short versions of `make stress`.
struct StressTests {
    @Test(arguments: [
        "kills 15 1", "power-cuts 140 1", "failing-calls 15 1 1", "damage 12 1", "churn 5000", "full-disk 2",
        "old-versions 300", "soak 3",
    ])
    func survives(run: String) async throws {
        let outcome = try await Command.run(product: "objectdb-stress", run.split(separator: " ").map(String.init))
        #expect(outcome.status == 0 && !outcome.output.isEmpty, "\(outcome.errors)")
    }

    #if Encryption
        @Test(arguments: ["power-cuts 50 2", "damage 5 2"]) func survivesEncrypted(run: String) async throws {
            try await survives(run: run + " encrypted")
        }
    #endif

    @Test func powerCutsLoseDataOnADiskThatIgnoresSyncs() async throws {
        let outcome = try await Command.run(product: "objectdb-stress", ["power-cuts", "140", "1", "unsynced"])
        #expect(outcome.errors.contains("A power cut after event"))
    }
}
