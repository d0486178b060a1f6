import Foundation
import Synchronization

/// Encrypts and authenticates the values of one file, each together with its place.
///
/// A sealed value is a subkey's number in 4 bytes, a random nonce in 12, the ciphertext and a tag. Random nonces are safe
/// for only about 2³² values under one key, which a busy file could pass, so writers keep moving to new subkeys.
///
/// `@unchecked Sendable`: `lock` guards the idle workers, and each of the others has one user.
final class Cipher: @unchecked Sendable {
    /// What a file tells everyone about its encryption.
    struct Parameters: Codable {
        let salt: Data
        /// Tells a wrong key from damage.
        let keyCheck: Data
    }

    private final class Worker {
        let gcm: any GCM
        var subkey: UInt32?
        var place: ByteBuffer = ByteBuffer()

        init(_ gcm: any GCM) {
            self.gcm = gcm
        }
    }

    private static let headerSize: Int = 16
    private static let overhead: Int = headerSize + 16
    private static let valuesPerSubkey: UInt64 = 1 << 24

    let key: EncryptionKey
    let parameters: Parameters
    let cache: PlaintextCache = PlaintextCache()
    private let fileKey: [UInt8]
    private let firstSubkey: UInt32
    private let sealedCount: Atomic<UInt64> = Atomic(0)
    private let lock: NSLock = NSLock()
    private var idleWorkers: [Worker] = []

    /// - Parameter salt: That of an existing file, or nil for a new one.
    init(key: EncryptionKey, salt: Data? = nil) {
        let salt = salt ?? Data(key.library.randomBytes(32))
        self.key = key
        parameters = Parameters(salt: salt, keyCheck: Data(key.secret(for: "ObjectDB key check", salt: salt)))
        fileKey = key.secret(for: "ObjectDB file key", salt: salt)
        firstSubkey = key.library.randomBytes(4).number(at: 0)
    }

    /// Appends the sealed form of a value.
    func seal(_ value: Bytes, at key: Bytes, in keyspace: Keyspace, into output: inout ByteBuffer) {
        let count = sealedCount.add(1, ordering: .relaxed).oldValue
        let subkey = firstSubkey &+ UInt32(truncatingIfNeeded: count / Self.valuesPerSubkey)
        output.append(raw: subkey)
        self.key.library.randomBytes(12).withUnsafeBytes { nonce in
            output.append(nonce)
            withWorker(subkey: subkey, at: key, in: keyspace) { gcm, place in
                gcm.seal(value, nonce: nonce, associatedData: place, into: &output)
            }
        }
    }

    /// The value that was sealed, or nil if `sealed` has been changed or was made for another place.
    func open(_ sealed: Bytes, at key: Bytes, in keyspace: Keyspace) -> Plaintext? {
        guard sealed.count >= Self.overhead else { return nil }
        return withWorker(subkey: sealed.loadUnaligned(as: UInt32.self), at: key, in: keyspace) { gcm, place in
            Plaintext(count: sealed.count - Self.overhead, at: key, in: keyspace) { output in
                let nonce = sealed[range: 4..<Self.headerSize]
                return gcm.open(sealed.after(Self.headerSize), nonce: nonce, associatedData: place, into: output)
            }
        }
    }

    /// Opens a value, unless it has been opened lately. Its nonce identifies it, in every version that has it.
    func openCaching(_ sealed: Bytes, at key: Bytes, in keyspace: Keyspace) -> Plaintext? {
        guard sealed.count >= Self.overhead else { return nil }
        let identity = sealed.loadUnaligned(as: UInt128.self)
        if let known = cache[identity], known.belongs(at: key, in: keyspace) { return known }
        guard let opened = open(sealed, at: key, in: keyspace) else { return nil }
        cache.insert(opened, for: identity)
        return opened
    }

    private func withWorker<Result>(
        subkey: UInt32, at key: Bytes, in keyspace: Keyspace, _ body: (any GCM, _ place: Bytes) -> Result
    ) -> Result {
        let library = self.key.library
        let worker = lock.withLock { idleWorkers.popLast() } ?? Worker(library.makeGCM())
        defer { lock.withLock { idleWorkers.append(worker) } }
        if worker.subkey != subkey {
            worker.gcm.use(key: library.hmac(of: withUnsafeBytes(of: subkey, Array.init), key: fileKey))
            worker.subkey = subkey
        }
        worker.place.truncate()
        worker.place.append(byte: UInt8(keyspace.rawValue))
        worker.place.append(key)
        return body(worker.gcm, worker.place.bytes)
    }
}
