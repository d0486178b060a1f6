import ObjectDBCore

/// A run of strings or blobs. Each is read when it is asked for, and is nil for null.
struct ByteRun {
    let count: Int
    let bytes: (Int) throws(DatabaseError) -> [UInt8]?
}

extension NodeReader {
    func strings(_ node: Node) throws(DatabaseError) -> ByteRun {
        guard !node.hasReferences else {
            // These are blobs that end in a zero.
            let run = try blobs(node)
            return ByteRun(count: run.count) { index throws(DatabaseError) in
                guard var bytes = try run.bytes(index) else { return nil }
                try self.require(bytes.popLast() != nil, "a string lacks its end")
                return bytes
            }
        }
        try require(node.unit == .bytes, "a leaf of strings is malformed")
        // Each fills the width, and its last byte says how much of that is padding.
        return ByteRun(count: node.count) { index throws(DatabaseError) in
            let cell = node.payload[index * node.width..<(index + 1) * node.width]
            guard let padding = cell.last.map(Int.init), padding != node.width else { return nil }
            try self.require(padding < node.width, "a string has more padding than bytes")
            return Array(cell.dropLast(1 + padding))
        }
    }

    func blobs(_ node: Node) throws(DatabaseError) -> ByteRun {
        try require(node.unit == .bits && node.hasReferences, "a leaf of blobs is malformed")
        guard !node.isMarked else {
            return ByteRun(count: node.count) { index throws(DatabaseError) in
                node[index] == 0 ? nil : try self.bytes(at: node[index])
            }
        }
        try require(node.count == 3, "a leaf of short blobs is malformed")
        let (ends, contents, nulls) = (try numbers(at: node[0]), try bytes(at: node[1]), try numbers(at: node[2]))
        let areOrdered = (0..<ends.count).allSatisfy { ends[$0 - 1] <= ends[$0] && ends[$0] <= contents.count }
        try require(areOrdered && nulls.count == ends.count, "the parts of a leaf of blobs disagree")
        return ByteRun(count: ends.count) { nulls[$0] == 0 ? Array(contents[Int(ends[$0 - 1])..<Int(ends[$0])]) : nil }
    }

    /// The names of tables or of columns.
    func names(at reference: Int64) throws(DatabaseError) -> [String] {
        let run = try strings(node(at: reference))
        return try (0..<run.count).map { index throws(DatabaseError) in
            guard let name = String(validating: try run.bytes(index) ?? [], as: UTF8.self), !name.contains("\0") else {
                throw file.damage("a name is not text")
            }
            return name
        }
    }
}
