// Counts, ids and positions are stored as numbers of varying length.

extension ChangeSet {
    init(decoding reader: inout ByteReader) throws(DatabaseError) {
        for _ in 0..<(try reader.readCount()) {
            let topic: Topic =
                switch (try reader.readCount(), try reader.readID()) {
                case (0, _): .inserted
                case (1, _): .deleted
                case (2, let column): .changed(column: column)
                case (_, let column): .relinked(column: column)
                }
            rows[topic] = try RowSet(decoding: &reader)
        }
        guard try reader.readCount() == 1 else {
            edits = nil
            return
        }
        for _ in 0..<(try reader.readCount()) {
            let collection = CollectionID(column: try reader.readID(), owner: try reader.readVarying())
            for _ in 0..<(try reader.readCount()) {
                let edit = try CollectionEdit(decoding: &reader)
                edits?[collection, default: []].append(edit)
            }
        }
    }

    func encode(into output: inout ByteBuffer) {
        output.append(numbers: rows.count)
        for (topic, changed) in rows {
            switch topic {
            case .inserted: output.append(numbers: 0, 0)
            case .deleted: output.append(numbers: 1, 0)
            case .changed(let column): output.append(numbers: 2, Int(column))
            case .relinked(let column): output.append(numbers: 3, Int(column))
            }
            changed.encode(into: &output)
        }
        guard let edits else { return output.append(numbers: 0) }
        output.append(numbers: 1, edits.count)
        for (collection, list) in edits {
            output.append(numbers: Int(collection.column), Int(collection.owner), list.count)
            for edit in list { edit.encode(into: &output) }
        }
    }
}

extension CollectionEdit {
    fileprivate init(decoding reader: inout ByteReader) throws(DatabaseError) {
        switch (try reader.readCount(), try reader.readCount(), try reader.readCount()) {
        case (0, let start, let count): self = .insert(start..<start + count)
        case (1, let start, let count): self = .remove(start..<start + count)
        case (2, let position, _): self = .replace(position)
        case (_, let source, let destination): self = .move(from: source, to: destination)
        }
    }

    fileprivate func encode(into output: inout ByteBuffer) {
        switch self {
        case .insert(let range): output.append(numbers: 0, range.lowerBound, range.count)
        case .remove(let range): output.append(numbers: 1, range.lowerBound, range.count)
        case .replace(let position): output.append(numbers: 2, position, 0)
        case .move(let source, let destination): output.append(numbers: 3, source, destination)
        }
    }
}

// A set is a series of records, each a form, a table, a chunk number and the form's contents, and then `end`.
extension RowSet {
    private enum Form: Int {
        case end, fullChunks, mask, slots
    }

    private static let fullChunk: SlotMask = SlotMask(first: Chunk.slotCount)

    fileprivate init(decoding reader: inout ByteReader) throws(DatabaseError) {
        self.init()
        while let form = Form(rawValue: try reader.readVarying(upTo: Form.slots.rawValue)), form != .end {
            let table = try reader.readID()
            let first = Chunk.Number(try reader.readCount())
            var slots = form == .mask ? try reader.read(raw: SlotMask.self) & Self.fullChunk : SlotMask()
            let count = form == .mask ? 0 : try reader.readVarying(upTo: Self.longestRun)
            for offset in 0..<count {
                if form == .slots {
                    slots[try reader.readVarying(upTo: Chunk.slotCount - 1)] = true
                } else {
                    insert(Self.fullChunk, inChunk: first + Chunk.Number(offset), of: table)
                }
            }
            insert(slots, inChunk: first, of: table)
        }
    }

    private static var longestRun: Int { 1 << 16 }

    fileprivate func encode(into output: inout ByteBuffer) {
        var rest = chunks[...]
        while let (table, number, slots) = rest.popFirst() {
            let form: Form =
                slots == Self.fullChunk ? .fullChunks : slots.count < SlotMask.byteCount / 2 ? .slots : .mask
            output.append(numbers: form.rawValue, Int(table), Int(number))
            if form == .mask {
                output.append(raw: slots)
            } else if form == .slots {
                output.append(numbers: slots.count)
                for slot in slots { output.append(varying: UInt64(slot)) }
            } else {
                var count = 1
                while count < Self.longestRun, let next = rest.first, next == (table, number + UInt64(count), slots) {
                    rest.removeFirst()
                    count += 1
                }
                output.append(numbers: count)
            }
        }
        output.append(numbers: Form.end.rawValue)
    }
}

extension ByteBuffer {
    fileprivate mutating func append(numbers: Int...) {
        for number in numbers { append(varying: UInt64(number)) }
    }
}

extension ByteReader {
    fileprivate mutating func readCount() throws(DatabaseError) -> Int { try readVarying(upTo: 1 << 48) }

    fileprivate mutating func readID() throws(DatabaseError) -> SchemaID {
        SchemaID(try readVarying(upTo: Int(SchemaID.max)))
    }
}
