/// A value that has been decrypted and found authentic. Its bytes last as long as it does.
///
/// `@unchecked Sendable`: nothing changes once it is made.
final class Plaintext: @unchecked Sendable {
    let bytes: Bytes
    /// The key that it was found at, and then the bytes.
    private let memory: UnsafeMutableRawBufferPointer
    private let keyspace: Keyspace

    /// - Parameter decrypt: Fills the bytes, and returns whether they are authentic.
    init?(count: Int, at key: Bytes, in keyspace: Keyspace, decrypt: (UnsafeMutableRawBufferPointer) -> Bool) {
        memory = .allocate(byteCount: key.count + count, alignment: 1)
        memory.copyMemory(from: key)
        bytes = Bytes(memory).after(key.count)
        self.keyspace = keyspace
        guard decrypt(UnsafeMutableRawBufferPointer(mutating: bytes)) else { return nil }
    }

    deinit {
        memory.deallocate()
    }

    /// About how much memory it takes, with its place in a cache.
    var size: Int { memory.count + 160 }

    func belongs(at key: Bytes, in keyspace: Keyspace) -> Bool {
        keyspace == self.keyspace && Bytes(memory).first(memory.count - bytes.count).compare(key) == 0
    }
}
