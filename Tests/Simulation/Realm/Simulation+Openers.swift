import ObjectDB
import TestSupport

extension Simulation {
    func addSubclass() {
        let configuration = Realm.Configuration(
            fileURL: url, encryptionKey: encryptionKey, objectTypes: [Family.Crate.self])
        _ = trace.expectSuccess { try Realm(configuration: configuration) }
    }

    /// Tries to open the file with a model that does not fit it, which must throw and leave the others undisturbed.
    func openWithUnfitModel(random: inout SeededRandom) {
        let type = random.pick([Contrary.Item.self, Narrow.Item.self] as [Object.Type])
        trace.note("open with \(String(reflecting: type))")
        do {
            _ = try Realm(
                configuration: Realm.Configuration(fileURL: url, encryptionKey: encryptionKey, objectTypes: [type]))
            trace.fail("The file opened with a model that does not fit it.")
        } catch {
            trace.expect((error as? Realm.Error)?.code, toBe: .schemaMismatch, "The code of '\(error)'")
        }
    }
}
