/// A view of stored numbers that take only as many bits each as their spread needs.
///
/// The stored form is the width in a byte, the lowest number in 8 bytes, and then each number's distance from that.
struct PackedNumbers {
    /// Reading a number loads a whole word, so this many bytes must follow the last.
    static var overhang: Int { 8 }

    private let bits: UnsafeRawPointer
    private let base: UInt64
    private let mask: UInt64
    let width: Int

    /// Views `count` numbers that have no header, and steps over them.
    @inline(__always)
    init(reading reader: inout ByteReader, count: Int, width: Int, base: UInt64 = 0) throws(DatabaseError) {
        let size = Self.size(of: count, width: width)
        guard width <= 56 || width == 64, reader.rest.count >= size + Self.overhang - (size > 0 ? 1 : 0),
            let start = try reader.read(size).baseAddress
        else { throw .damaged("a run of numbers ends too early") }
        bits = start
        mask = ~(UInt64.max << UInt64(width))
        self.base = base
        self.width = width
    }

    @inline(__always)
    init(reading reader: inout ByteReader, count: Int) throws(DatabaseError) {
        let width = Int(try reader.read(raw: UInt8.self))
        let base = try reader.read(raw: UInt64.self)
        try self.init(reading: &reader, count: count, width: width, base: base)
    }

    /// The caller keeps `index` below the count.
    @inline(__always)
    subscript(index: Int) -> UInt64 {
        let position = index &* width
        let word = bits.loadUnaligned(fromByteOffset: position >> 3, as: UInt64.self)
        return base &+ (word &>> UInt64(truncatingIfNeeded: position & 7) & mask)
    }

    /// The size of the stored form of `count` numbers in `range`.
    static func size(of count: Int, in range: ClosedRange<UInt64>) -> Int {
        9 + size(of: count, width: width(of: range))
    }

    /// Appends the stored form of the numbers at `indices`, which all lie in `range`.
    @inline(__always)
    static func append(
        _ indices: Range<Int>, in range: ClosedRange<UInt64>, to output: inout ByteBuffer, number: (Int) -> UInt64
    ) {
        let width = width(of: range)
        output.append(byte: UInt8(width))
        output.append(raw: range.lowerBound)
        guard width > 0 else { return }
        var word: UInt64 = 0
        var used = 0
        for index in indices {
            let distance = number(index) &- range.lowerBound
            word |= distance &<< UInt64(truncatingIfNeeded: used)
            used &+= width
            guard used >= 64 else { continue }
            output.append(raw: word)
            used &-= 64
            word = used == 0 ? 0 : distance &>> UInt64(truncatingIfNeeded: width &- used)
        }
        withUnsafeBytes(of: word) { output.append($0.first((used + 7) / 8)) }
    }

    /// A wider number than 56 bits could span nine bytes, so it gets a word of its own.
    private static func width(of range: ClosedRange<UInt64>) -> Int {
        let width = 64 - (range.upperBound - range.lowerBound).leadingZeroBitCount
        return width > 56 ? 64 : width
    }

    @inline(__always)
    private static func size(of count: Int, width: Int) -> Int { (count &* width &+ 7) >> 3 }
}
