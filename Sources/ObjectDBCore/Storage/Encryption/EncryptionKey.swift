import Foundation

/// The secret that a program opens an encrypted file with. Printing it, in any way, shows none of it.
package struct EncryptionKey: Sendable {
    package static let size: Int = 64

    let library: any Cryptography
    private let bytes: [UInt8]

    /// - Throws: If the length is wrong, or the package was built without encryption.
    package init(_ data: Data) throws(DatabaseError) {
        guard let library = cryptographyLibrary else {
            throw DatabaseError(
                .unsupported,
                "An encryptionKey needs ObjectDB to be built with its trait Encryption. Install libssl-dev, and add "
                    + "traits: [\"Encryption\"] to the dependency in Package.swift, or build with --traits Encryption.")
        }
        guard data.count == Self.size else {
            throw DatabaseError(.invalidValue, "An encryptionKey must be \(Self.size) bytes long, not \(data.count).")
        }
        self.library = library
        bytes = Array(data)
    }

    /// A secret for one purpose in one file, which tells nothing of the key or of the other secrets.
    func secret(for purpose: String, salt: Data) -> [UInt8] {
        library.hmac(of: Array(purpose.utf8) + salt, key: bytes)
    }
}

extension EncryptionKey: Equatable {
    /// It takes as long wherever the keys differ.
    package static func == (left: EncryptionKey, right: EncryptionKey) -> Bool {
        zip(left.bytes, right.bytes).reduce(0) { $0 | ($1.0 ^ $1.1) } == 0
    }
}

extension EncryptionKey: CustomStringConvertible, CustomReflectable {
    package var description: String { "EncryptionKey" }

    package var customMirror: Mirror { Mirror(self, children: []) }
}
