import Foundation

/// Fills a new file with one version of another, in the smallest layouts of its format and under a key of its own.
final class FileCopy {
    /// A commit after this many bytes keeps the memory that a copy needs small.
    private static let batchSize: Int = 32 << 20

    private let source: Footing
    private let sourceEncoding: FileEncoding
    private let environment: Environment
    private let encoding: FileEncoding
    private var writer: Transaction
    private var batch: Int = 0
    private var counter: ProgressCounter
    /// The index that is being copied, its entries that are in no block yet, and in an encrypted copy its directory.
    private var index: SchemaID?
    private var builder: IndexBlockBuilder
    private var directory: BlockDirectory?

    static func write(
        _ source: Footing, encoding: FileEncoding, to draft: DraftFile, header: FileHeader, key: EncryptionKey?,
        progress: ProgressHandler?
    ) throws(DatabaseError) {
        let copy = try FileCopy(of: source, encoding: encoding, to: draft, key: key, progress: progress)
        for keyspace in Keyspace.contents {
            try source.forEachValue(in: keyspace, encoding: encoding) { key, value throws(DatabaseError) in
                try copy.copy(value, at: key, in: keyspace)
            }
        }
        try copy.finishIndex()
        try header.write(to: copy.writer, encoding: copy.encoding)
        try copy.writer.commit()
    }

    private init(
        of source: Footing, encoding: FileEncoding, to draft: DraftFile, key: EncryptionKey?, progress: ProgressHandler?
    ) throws(DatabaseError) {
        self.source = source
        sourceEncoding = encoding
        environment = try Environment(creating: draft.path, inMemory: false, expectedSize: source.reader.usedSize)
        self.encoding = FileEncoding(format: encoding.format, key: key)
        writer = try environment.beginWrite()
        counter = ProgressCounter(total: source.reader.usedSize, report: progress)
        builder = IndexBlockBuilder(format: self.encoding.format)
    }

    private func copy(_ value: Bytes, at key: Bytes, in keyspace: Keyspace) throws(DatabaseError) {
        func isAt(_ place: StorageKey) -> Bool { place.withBytes(key.compare) == 0 }
        counter.advance(by: key.count + value.count)
        switch keyspace {
        case .meta where isAt(.header) || isAt(.sealedHeader): break
        case .meta where isAt(.schemaStamp):
            // The copy numbers its commits afresh, and must not come to the original's stamp again.
            try withUnsafeBytes(of: writer.version) { stamp throws(DatabaseError) in
                try append(stamp, at: key, in: .meta)
            }
        case .chunks: try copy(chunk: value, at: key)
        case .indexes where sourceEncoding.cipher == nil: try copy(block: value, of: StorageKey.id(of: key))
        case .indexes: if StorageKey.number(of: key) == 0 { try copyNumberedBlocks(of: StorageKey.id(of: key)) }
        default: try append(value, at: key, in: keyspace)
        }
    }

    private func copy(chunk bytes: Bytes, at key: Bytes) throws(DatabaseError) {
        // Only these two layouts can have smaller ones in a later format than the one that they were written in.
        guard let chunk = try? Chunk(decoding: bytes, holdsWords: nil), [.bits64, .offsets].contains(chunk.layout),
            let buffer = try? ChunkBuffer(copying: chunk.present, of: chunk, holdsWords: chunk.layout.holdsWords)
        else { return try append(bytes, at: key, in: .chunks) }
        var output = ByteBuffer()
        defer { output.truncate() }
        withExtendedLifetime(buffer) { buffer.chunk.encode(into: &output, format: encoding.format) }
        try append(output.bytes, at: key, in: .chunks)
    }

    private func append(_ value: Bytes, at key: Bytes, in keyspace: Keyspace) throws(DatabaseError) {
        try encoding.withSealed(value, at: key, in: keyspace) { stored throws(DatabaseError) in
            try writer.append(stored, at: key, in: keyspace)
        }
        batch += key.count + value.count
        guard batch > Self.batchSize else { return }
        try writer.commit()
        writer = try environment.beginWrite()
        batch = 0
    }

    // MARK: Indexes

    /// Goes through the blocks in the order of their directory.
    private func copyNumberedBlocks(of id: SchemaID) throws(DatabaseError) {
        var failure: DatabaseError?
        var loaded = ByteBuffer()
        func load(_ number: UInt64) -> Bytes? {
            do throws(DatabaseError) {
                guard let value = try sourceEncoding.value(at: StorageKey(id, number), in: .indexes, of: source) else {
                    throw source.reader.damage("part of an index is missing")
                }
                loaded.truncate()
                value.withUnsafeBytes { loaded.append($0) }
                return loaded.bytes
            } catch {
                failure = error
                return nil
            }
        }
        let blocks = BlockDirectory(load: load)
        var last: ArraySlice<UInt8> = []
        while let (leaf, index) = last.withUnsafeBytes({ blocks.first(from: $0, skippingEqual: true) }),
            let block = load(leaf.children[index].number)
        {
            try copy(block: block, of: id)
            last = leaf.lastEntry(index)
        }
        if let failure { throw failure }
    }

    private func copy(block bytes: Bytes, of id: SchemaID) throws(DatabaseError) {
        if id != index {
            try finishIndex()
            index = id
            directory = encoding.cipher.map { _ in BlockDirectory { _ in nil } }
        }
        let block = try IndexBlock(decoding: bytes)
        try block.checkOffsets()
        builder.append(0..<block.count, of: block)
        if builder.isFull { try storeBlocks(of: id) }
    }

    private func finishIndex() throws(DatabaseError) {
        guard let index else { return }
        try storeBlocks(of: index)
        try directory?.drainChanges { number, node throws(DatabaseError) in
            if let node { try encoding.put(node, at: StorageKey(index, number), in: .indexes, of: writer) }
        }
    }

    private func storeBlocks(of id: SchemaID) throws(DatabaseError) {
        var entry = ByteBuffer()
        defer { entry.truncate() }
        for (lastEntry, contents) in builder.drain(filling: true) {
            entry.truncate()
            if let directory {
                let number = directory.issueNumber()
                directory.insert(number, endingWith: lastEntry)
                StorageKey(id, number).withBytes { entry.append($0) }
            } else {
                entry.append(raw: id.bigEndian)
                lastEntry.withUnsafeBytes { entry.append($0) }
            }
            let keyLength = entry.count
            contents.withUnsafeBytes { entry.append($0) }
            try append(entry.bytes.after(keyLength), at: entry.bytes.first(keyLength), in: .indexes)
        }
    }
}
