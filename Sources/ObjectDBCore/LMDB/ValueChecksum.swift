/// The checksum of its key and contents that every stored value ends with.
enum ValueChecksum {
    static let size: Int = 4

    static func of(_ value: Bytes, at key: Bytes) -> UInt32 {
        UInt32(truncatingIfNeeded: value.digest(seed: key.digest(seed: 0)) >> 32)
    }

    static func matches(_ stored: Bytes, at key: Bytes) -> Bool {
        stored.count >= size
            && stored.loadUnaligned(fromByteOffset: stored.count - size, as: UInt32.self)
                == of(removed(from: stored), at: key)
    }

    @inline(__always)
    static func removed(from stored: Bytes) -> Bytes { stored[range: 0..<stored.count - size] }
}
