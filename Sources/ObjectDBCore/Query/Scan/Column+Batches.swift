// Reading many rows of a column in one call, for callers in other modules, where a read of one would not be inlined.

extension Column {
    /// The word of each of `rows`, in a column that is stored as words, up to the first that is null.
    package func words(at rows: [RowKey]) -> [Int64] {
        values(at: rows) { chunk, row in chunk.word(at: Chunk.slot(of: row)) }
    }

    /// The string of each of `rows`, in a column of strings, up to the first that is null.
    package func strings(at rows: [RowKey]) -> [String] {
        let cells = cells
        return values(at: rows) { chunk, row in
            // Other values need more than the chunk. Reading one of its own rows leaves the chunk valid.
            if chunk.layout == .offsets, case .inline(let bytes)? = try? chunk.cell(at: Chunk.slot(of: row)) {
                return String(decoding: bytes, as: UTF8.self)
            }
            return cells.bytes(at: row).map { String(decoding: $0, as: UTF8.self) }
        }
    }

    /// Looks a chunk up only when the rows move on to another.
    @inline(__always)
    private func values<Value>(at rows: [RowKey], _ read: (Chunk, RowKey) -> Value?) -> [Value] {
        let cells = cells
        return Array(unsafeUninitializedCapacity: rows.count) { values, count in
            var done = 0
            defer { count = done }
            while done < rows.count {
                let number = Chunk.number(of: rows[done])
                let chunk = cells.storedForm(ofChunk: number)
                repeat {
                    guard let value = read(chunk, rows[done]) else { return }
                    values.initializeElement(at: done, to: value)
                    done &+= 1
                } while done < rows.count && Chunk.number(of: rows[done]) == number
            }
        }
    }
}

extension Matches.Iterator {
    /// Appends the rows of the next objects, until there are `count` or no more.
    package mutating func fill(_ rows: inout [RowKey], upTo count: Int) {
        while rows.count < count, case .link(let row)? = next() { rows.append(row.key) }
    }
}
