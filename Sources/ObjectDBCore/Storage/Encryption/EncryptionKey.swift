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

    /// HMAC-SHA-224 under the key's second half, for reading a file that uses the key as it is.
    package func code(of message: [UInt8]) -> [UInt8] {
        library.shortHMAC(of: message, key: Array(bytes.suffix(Self.size / 2)))
    }

    /// AES-256-CBC under the key's first half, for the same.
    package func decrypt(_ ciphertext: [UInt8], vector: [UInt8]) -> [UInt8] {
        library.decryptBlocks(ciphertext, key: Array(bytes.prefix(Self.size / 2)), vector: vector)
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
