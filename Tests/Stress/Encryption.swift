import Foundation
import ObjectDBCore

/// Whether the run's files are encrypted. It is in the environment, so that the processes of a run agree.
enum Encryption {
    private static let variable: String = "OBJECTDB_STRESS_ENCRYPTED"
    private static let secret: Data = Data(0..<64)

    static func turnOn() {
        setenv(variable, "1", 1)
    }

    static var keyData: Data? { getenv(variable) == nil ? nil : secret }

    static var key: EncryptionKey? {
        get throws { try keyData.map(EncryptionKey.init) }
    }

    /// What the `objectdb` tool needs to open a file. It writes the key beside `path`.
    static func toolOptions(for path: String) throws -> [String] {
        try keyData?.write(to: URL(filePath: path + ".key"))
        return keyData == nil ? [] : ["--key-file", path + ".key"]
    }
}
