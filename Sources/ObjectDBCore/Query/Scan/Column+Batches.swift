// Reading many rows of a column in one call, for callers in other modules, where a read of one would not be inlined.

extension Column {
    /// Initializes a place with the value of each of `rows`, up to the first that is null.
    /// - Parameter type: The type of the places. Only the commonest are read here.
    /// - Returns: How many it has initialized.
    package func read(_ type: Any.Type, at rows: [RowKey], into places: StridedMemory) -> Int {
        switch valueType {
        case .int where type == Int.self: read(rows, into: places) { $0.word(at: Chunk.slot(of: $1)).map { Int($0) } }
        case .bool where type == Bool.self: read(rows, into: places) { $0.word(at: Chunk.slot(of: $1)).map { $0 != 0 } }
        case .double where type == Double.self:
            read(rows, into: places) { $0.word(at: Chunk.slot(of: $1)).map(Double.init(word:)) }
        case .string where type == String.self: read(rows, into: places) { string(in: $0, at: $1) }
        default: 0
        }
    }

    @inline(__always)
    private func string(in chunk: Chunk, at row: RowKey) -> String? {
        if chunk.layout.uuidText == nil, case .inline(let bytes)? = try? chunk.cell(at: Chunk.slot(of: row)) {
            return String(decoding: bytes, as: UTF8.self)
        }
        // Reading one of the chunk's own rows leaves it valid.
        return cells.bytes(at: row).map { String(decoding: $0, as: UTF8.self) }
    }

    /// Looks a chunk up only when the rows move on to another.
    @inline(__always)
    private func read<Value>(_ rows: [RowKey], into places: StridedMemory, _ value: (Chunk, RowKey) -> Value?) -> Int {
        var done = 0
        while done < rows.count {
            let number = Chunk.number(of: rows[done])
            let chunk = cells.storedForm(ofChunk: number)
            repeat {
                guard let value = value(chunk, rows[done]) else { return done }
                places.initialize(done, to: value)
                done &+= 1
            } while done < rows.count && Chunk.number(of: rows[done]) == number
        }
        return done
    }
}

extension Matches.Iterator {
    /// Appends the rows of the next objects, until there are `count` or no more.
    package mutating func fill(_ rows: inout [RowKey], upTo count: Int) {
        guard rows.count < count else { return }
        rows = Array(unsafeUninitializedCapacity: count) { [rows] filled, end in
            end = filled.initialize(fromContentsOf: rows)
            while end < count, case .link(let row)? = next() {
                filled[end] = row.key
                end &+= 1
            }
        }
    }
}
