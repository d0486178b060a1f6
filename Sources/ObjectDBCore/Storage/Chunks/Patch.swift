/// A view of recent changes to the last chunks of a table's columns, which are stored together as one value.
///
/// Adding one object changes a chunk of every column. Storing just the changed cells makes that commit a few pages, and
/// not a few for each column.
///
/// The stored form is the chunk number, and then a section for each changed column: its id, its length and its cells.
/// All those numbers are varints.
struct Patch {
    /// What a cell holds. It is in the low two bits of the varint that says its slot.
    private enum Kind: Int {
        case null, value, external
    }

    let number: Chunk.Number
    private let sections: Bytes

    init(decoding bytes: Bytes) throws(DatabaseError) {
        var reader = ByteReader(bytes)
        number = try reader.readVarying()
        sections = reader.rest
    }

    /// The changed cells of a column, if it has any.
    func section(of id: SchemaID) throws(DatabaseError) -> Bytes? {
        var reader = ByteReader(sections)
        while reader.rest.count > 0 {
            let owner = try reader.readVarying()
            let section = try reader.read(reader.readVarying(upTo: reader.rest.count))
            if owner == id { return section }
        }
        return nil
    }

    static func append(section: Bytes, of id: SchemaID, to patch: inout ByteBuffer) {
        patch.append(varying: UInt64(id))
        patch.append(varying: UInt64(section.count))
        patch.append(section)
    }

    /// Writes out the cells that were set in `buffer`.
    static func encodeSection(of buffer: ChunkBuffer, into section: inout ByteBuffer) throws(DatabaseError) {
        let chunk = buffer.chunk
        for slot in buffer.editedSlots {
            func begin(_ kind: Kind) { section.append(varying: UInt64(slot << 2 | kind.rawValue)) }
            if buffer.holdsWords {
                let word = chunk.word(at: slot)
                begin(word == nil ? .null : .value)
                if let word { section.append(zigzag: word) }
                continue
            }
            switch try chunk.cell(at: slot) {
            case .null: begin(.null)
            case .external: begin(.external)
            case .inline(let bytes):
                begin(.value)
                section.append(varying: UInt64(bytes.count))
                section.append(bytes)
            }
        }
    }

    /// Sets the cells of `section` in `buffer`.
    static func apply(section: Bytes, to buffer: ChunkBuffer) throws(DatabaseError) {
        var reader = ByteReader(section)
        while reader.rest.count > 0 {
            let head = try reader.readVarying(upTo: Chunk.slotCount << 2 - 1)
            let slot = head >> 2
            switch (Kind(rawValue: head & 3), buffer.holdsWords) {
            case (.null?, true): buffer.set(nil, at: slot)
            case (.value?, true): buffer.set(try reader.readZigzag(), at: slot)
            case (.null?, false): buffer.set(.null, at: slot)
            case (.external?, false): buffer.set(.external, at: slot)
            case (.value?, false):
                buffer.set(.inline(try reader.read(reader.readVarying(upTo: Chunk.inlineLimit))), at: slot)
            default: throw .damaged("a patch has a cell of the wrong kind")
            }
        }
    }
}
