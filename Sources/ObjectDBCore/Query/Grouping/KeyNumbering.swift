/// Numbers keys in the order in which they are first met, and lists the number of each element.
///
/// A dictionary of values decides which keys are equal. In front of it is a table of the stored forms that were met
/// lately, which spares most rows of a column the making and hashing of a value.
struct KeyNumbering: ~Copyable {
    private struct Recent {
        /// The word, or the digest of the bytes.
        var word: Int64 = 0
        var number: Int32 = -1
    }

    private static var placeBits: Int { 12 }

    private(set) var keys: [Value] = []
    private(set) var numbers: [Int32] = []
    private var known: [Value: Int32] = [:]
    private var nullNumber: Int32?
    private var recent: [Recent] = Array(repeating: Recent(), count: 1 << placeBits)
    /// The stored bytes of each key that has any, as it was first met.
    private var spellings: [Range<Int>] = []
    private var heap: ByteBuffer = ByteBuffer()

    /// Adds an element with this key.
    mutating func add(_ key: Value) {
        numbers.append(number(of: key))
    }

    /// Adds rows whose keys are in `column`.
    mutating func add(_ rows: ChunkSlots, of column: Column) {
        let (cells, type) = (column.cells, column.type.value)
        guard type.isStoredAsWord else {
            return rows.slots.forEachSlot { slot in
                let bytes = cells.bytes(at: Chunk.row(rows.number, slot: slot))
                numbers.append(bytes.map { number(of: $0, type: type) } ?? numberOfNull())
            }
        }
        let (chunk, scale) = (cells.chunk(rows.number), WordScale(column))
        rows.slots.forEachSlot { slot in
            numbers.append(chunk.word(at: slot).map { number(of: $0, on: scale) } ?? numberOfNull())
        }
    }

    @inline(__always)
    private static func place(of word: Int64) -> Int {
        Int(truncatingIfNeeded: (UInt64(bitPattern: word) &* 0x9e37_79b9_7f4a_7c15) &>> UInt64(64 - placeBits))
    }

    @inline(__always)
    private mutating func number(of word: Int64, on scale: WordScale) -> Int32 {
        let place = Self.place(of: word)
        if recent[place].word != word || recent[place].number < 0 {
            recent[place] = Recent(word: word, number: number(of: scale.value(of: word)))
        }
        return recent[place].number
    }

    @inline(__always)
    private mutating func number(of bytes: Bytes, type: ValueType) -> Int32 {
        let digest = Int64(bitPattern: bytes.digest(seed: 0))
        let place = Self.place(of: digest)
        let last = recent[place]
        if last.word == digest, last.number >= 0, heap.bytes[range: spellings[Int(last.number)]].compare(bytes) == 0 {
            return last.number
        }
        let key = trappingOnDamage { () throws(DatabaseError) in try Value(bytes: bytes, type: type) }
        recent[place] = Recent(word: digest, number: number(of: key, spelled: bytes))
        return recent[place].number
    }

    private mutating func numberOfNull() -> Int32 {
        let number = nullNumber ?? number(of: .null)
        nullNumber = number
        return number
    }

    @inline(never)
    private mutating func number(of key: Value, spelled bytes: Bytes = Bytes(start: nil, count: 0)) -> Int32 {
        if let number = known[key] { return number }
        let number = Int32(keys.count)
        known[key] = number
        keys.append(key)
        spellings.append(heap.count..<heap.count + bytes.count)
        heap.append(bytes)
        return number
    }
}
