import Foundation
import ObjectDBCore
import ObjectDBRealmFile
import TestSupport
import Testing

/// A file that Realm wrote, and what Realm reads from it.
struct Sample: CustomTestStringConvertible {
    /// `OBJECTDB_REALM_SAMPLES` names another directory of samples, each with its contents beside it.
    static let directory =
        ProcessInfo.processInfo.environment["OBJECTDB_REALM_SAMPLES"].map { URL(filePath: $0) }
        ?? Command.packageDirectory.appending(path: "Tests/ObjectDBRealmFileTests/Fixtures")
    static let key = Data(0..<64)

    static var all: [Sample] {
        let names = (try? FileManager.default.contentsOfDirectory(atPath: directory.path)) ?? []
        let samples = names.sorted().filter { $0.hasSuffix(".realm") }.map { Sample(String($0.dropLast(6))) }
        return samples.filter { !$0.isEncrypted || canEncrypt }
    }

    static var canEncrypt: Bool { (try? EncryptionKey(key)) != nil }

    let testDescription: String

    init(_ name: String) {
        testDescription = name
    }

    var url: URL { Self.directory.appending(path: testDescription + ".realm") }

    var isEncrypted: Bool { testDescription.hasPrefix("encrypted") }

    var key: Data? { isEncrypted ? Self.key : nil }

    var contents: [String: Any] {
        get throws {
            let data = try Data(contentsOf: url.deletingPathExtension().appendingPathExtension("json"))
            return try #require(JSONSerialization.jsonObject(with: data) as? [String: Any])
        }
    }

    func copy(to directory: TemporaryDirectory) throws -> URL {
        try Data(contentsOf: url).write(to: directory.file())
        return directory.file()
    }
}
