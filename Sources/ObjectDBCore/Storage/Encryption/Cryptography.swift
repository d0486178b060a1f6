/// The primitives that encrypted files are made of.
protocol Cryptography: Sendable {
    /// Bytes that no one can predict.
    func randomBytes(_ count: Int) -> [UInt8]
    /// HMAC-SHA-256.
    func hmac(of message: [UInt8], key: [UInt8]) -> [UInt8]
    func makeGCM() -> any GCM

    // Other databases' files are made of these.

    /// HMAC-SHA-224.
    func shortHMAC(of message: [UInt8], key: [UInt8]) -> [UInt8]
    /// AES-256-CBC, with no padding.
    func decryptBlocks(_ ciphertext: [UInt8], key: [UInt8], vector: [UInt8]) -> [UInt8]
}

/// AES-256-GCM, with a nonce of 12 bytes and a tag of 16. It has one user at a time.
protocol GCM: AnyObject {
    func use(key: [UInt8])
    /// Appends the ciphertext, and then the tag.
    func seal(_ plaintext: Bytes, nonce: Bytes, associatedData: Bytes, into output: inout ByteBuffer)
    /// - Parameter sealed: The ciphertext, which is as long as `output`, and then the tag.
    /// - Returns: Whether the tag is right. If not, `output` must not be used.
    func open(_ sealed: Bytes, nonce: Bytes, associatedData: Bytes, into output: UnsafeMutableRawBufferPointer) -> Bool
}

#if Encryption
    let cryptographyLibrary: (any Cryptography)? = OpenSSL()
#else
    let cryptographyLibrary: (any Cryptography)? = nil
#endif
