#if Encryption
    internal import CCrypto

    /// The primitives as libcrypto has them.
    struct OpenSSL: Cryptography {
        func randomBytes(_ count: Int) -> [UInt8] {
            var bytes = [UInt8](repeating: 0, count: count)
            require(RAND_bytes(&bytes, Int32(count)) == 1)
            return bytes
        }

        func hmac(of message: [UInt8], key: [UInt8]) -> [UInt8] {
            var code = [UInt8](repeating: 0, count: 32)
            require(HMAC(EVP_sha256(), key, Int32(key.count), message, message.count, &code, nil) != nil)
            return code
        }

        func makeGCM() -> any GCM { Context() }

        func shortHMAC(of message: [UInt8], key: [UInt8]) -> [UInt8] {
            var code = [UInt8](repeating: 0, count: 28)
            require(HMAC(EVP_sha224(), key, Int32(key.count), message, message.count, &code, nil) != nil)
            return code
        }

        func decryptBlocks(_ ciphertext: [UInt8], key: [UInt8], vector: [UInt8]) -> [UInt8] {
            precondition(key.count == 32 && vector.count == 16 && ciphertext.count % 16 == 0)
            let handle = EVP_CIPHER_CTX_new()
            defer { EVP_CIPHER_CTX_free(handle) }
            var plaintext = [UInt8](repeating: 0, count: ciphertext.count + 16)
            var length: Int32 = 0
            require(handle != nil && EVP_DecryptInit_ex(handle, EVP_aes_256_cbc(), nil, key, vector) == 1)
            require(EVP_CIPHER_CTX_set_padding(handle, 0) == 1)
            require(EVP_DecryptUpdate(handle, &plaintext, &length, ciphertext, Int32(ciphertext.count)) == 1)
            return Array(plaintext.prefix(Int(length)))
        }
    }

    private final class Context: GCM {
        private static let tagSize: Int = 16

        private let handle: OpaquePointer? = EVP_CIPHER_CTX_new()

        init() {
            require(handle != nil && EVP_CipherInit_ex(handle, EVP_aes_256_gcm(), nil, nil, nil, 1) == 1)
        }

        deinit {
            EVP_CIPHER_CTX_free(handle)
        }

        func use(key: [UInt8]) {
            require(key.count == 32 && EVP_CipherInit_ex(handle, nil, nil, key, nil, -1) == 1)
        }

        func seal(_ plaintext: Bytes, nonce: Bytes, associatedData: Bytes, into output: inout ByteBuffer) {
            let sealed = output.extend(by: plaintext.count + Self.tagSize)
            transform(plaintext, into: sealed, nonce: nonce, associatedData: associatedData, isSealing: true)
            require(finish())
            require(
                EVP_CIPHER_CTX_ctrl(handle, EVP_CTRL_GCM_GET_TAG, Int32(Self.tagSize), sealed + plaintext.count) == 1)
        }

        func open(_ sealed: Bytes, nonce: Bytes, associatedData: Bytes, into output: UnsafeMutableRawBufferPointer)
            -> Bool
        {
            precondition(sealed.count == output.count + Self.tagSize)
            let tag = UnsafeMutableRawPointer(mutating: sealed.after(output.count).baseAddress)
            transform(
                sealed.first(output.count), into: output.baseAddress, nonce: nonce, associatedData: associatedData,
                isSealing: false)
            require(EVP_CIPHER_CTX_ctrl(handle, EVP_CTRL_GCM_SET_TAG, Int32(Self.tagSize), tag) == 1)
            return finish()
        }

        private func transform(
            _ input: Bytes, into output: UnsafeMutableRawPointer?, nonce: Bytes, associatedData: Bytes, isSealing: Bool
        ) {
            var length: Int32 = 0
            require(
                nonce.count == 12 && EVP_CipherInit_ex(handle, nil, nil, nil, nonce.baseAddress, isSealing ? 1 : 0) == 1
            )
            require(
                EVP_CipherUpdate(handle, nil, &length, associatedData.baseAddress, Int32(associatedData.count)) == 1)
            guard input.count > 0 else { return }
            require(EVP_CipherUpdate(handle, output, &length, input.baseAddress, Int32(input.count)) == 1)
        }

        /// GCM has no last block to write, so this only makes or checks the tag.
        private func finish() -> Bool {
            var length: Int32 = 0
            var nothing: UInt8 = 0
            return EVP_CipherFinal_ex(handle, &nothing, &length) == 1
        }
    }

    /// These calls fail only without memory, or where OpenSSL is configured without the algorithms.
    private func require(_ hasSucceeded: Bool) {
        guard hasSucceeded else { trap("OpenSSL could not run AES or HMAC. Check its configuration.") }
    }
#endif
