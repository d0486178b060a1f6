/// The two usual ways to write a UUID as a string. Such a string is stored as its 16 bytes, which sort as it does.
enum UUIDText {
    case uppercase, lowercase

    typealias Packed = (UInt32, UInt32, UInt32, UInt32)

    static var length: Int { 36 }
    static var packedSize: Int { 16 }

    /// The way in which `text` is written, if it is a UUID. One without letters counts as uppercase.
    static func style(of text: Bytes) -> UUIDText? {
        guard text.count == length else { return nil }
        return uppercase.matches(text) ? .uppercase : lowercase.matches(text) ? .lowercase : nil
    }

    /// Whether `text` is exactly what unpacking its packed form gives.
    func matches(_ text: Bytes) -> Bool {
        guard text.count == Self.length else { return false }
        return withUnsafeTemporaryAllocation(byteCount: Self.length, alignment: 1) { copy in
            withUnsafeBytes(of: Self.pack(text)) { unpack($0, to: copy.baseAddress.unsafelyUnwrapped) }
            return Bytes(copy).compare(text) == 0
        }
    }

    /// The bytes that the digits of a text of ``length`` stand for.
    static func pack(_ text: Bytes) -> Packed {
        func load(_ first: Int, _ second: Int) -> UInt64 {
            UInt64(text.loadUnaligned(fromByteOffset: first, as: UInt32.self))
                | UInt64(text.loadUnaligned(fromByteOffset: second, as: UInt32.self)) << 32
        }
        precondition(text.count == length)
        return (bytes(of: load(0, 4)), bytes(of: load(9, 14)), bytes(of: load(19, 24)), bytes(of: load(28, 32)))
    }

    /// Writes the ``length`` bytes of the text.
    @inline(__always)
    func unpack(_ packed: Bytes, to text: UnsafeMutableRawPointer) {
        func store(_ part: Int, _ first: Int, _ second: Int) {
            let digits = digits(of: packed.loadUnaligned(fromByteOffset: 4 * part, as: UInt32.self))
            text.storeBytes(of: UInt32(truncatingIfNeeded: digits), toByteOffset: first, as: UInt32.self)
            text.storeBytes(of: UInt32(truncatingIfNeeded: digits >> 32), toByteOffset: second, as: UInt32.self)
        }
        text.initializeMemory(as: UInt8.self, repeating: UInt8(ascii: "-"), count: Self.length)
        store(0, 0, 4)
        store(1, 9, 14)
        store(2, 19, 24)
        store(3, 28, 32)
    }

    // These two work on eight digits at once, each in a byte of a word.

    @inline(__always)
    private func digits(of bytes: UInt32) -> UInt64 {
        var spread = UInt64(bytes)
        spread = (spread | spread << 16) & 0x0000_ffff_0000_ffff
        spread = (spread | spread << 8) & 0x00ff_00ff_00ff_00ff
        let values = (spread >> 4 | spread << 8) & 0x0f0f_0f0f_0f0f_0f0f
        let letters = (values &+ 0x0606_0606_0606_0606) >> 4 & 0x0101_0101_0101_0101
        return values &+ 0x3030_3030_3030_3030 &+ letters &* (self == .uppercase ? 7 : 39)
    }

    private static func bytes(of digits: UInt64) -> UInt32 {
        let values = (digits & 0x0f0f_0f0f_0f0f_0f0f) &+ (digits >> 6 & 0x0101_0101_0101_0101) &* 9
        var joined = (values << 4 | values >> 8) & 0x00ff_00ff_00ff_00ff
        joined = (joined | joined >> 8) & 0x0000_ffff_0000_ffff
        return UInt32(truncatingIfNeeded: joined | joined >> 16)
    }
}
