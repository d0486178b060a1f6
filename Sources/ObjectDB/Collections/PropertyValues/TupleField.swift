import ObjectDBCore

/// One element of the tuples of ``PropertyValues``: where it lies, and how it is read.
struct TupleField {
    /// The field's uninitialized memory in each tuple of a batch.
    struct Places {
        let first: UnsafeMutableRawPointer
        let stride: Int

        @inline(__always)
        fileprivate func initialize<Value>(_ index: Int, to value: consuming Value) {
            (first + index &* stride).assumingMemoryBound(to: Value.self).initialize(to: value)
        }

        /// - Parameter stored: Those of the first rows. The others are left to `fallBack`.
        @inline(__always)
        fileprivate func initialize<Stored, Value>(
            _ rows: [RowKey], with stored: [Stored], else fallBack: (Int) -> Void, _ convert: (Stored) -> Value
        ) {
            for index in stored.indices { initialize(index, to: convert(stored[index])) }
            for index in stored.count..<rows.count { fallBack(index) }
        }
    }

    let offset: Int
    let end: Int
    /// Initializes a place for each row.
    let fill: (Places, [RowKey], ClassBinding) -> Void

    /// A tuple's elements lie in order, each at the first offset that suits its alignment.
    init<Root: ObjectBase & _Persistable, Value: _Persistable>(
        _ keyPath: KeyPath<Root, Value>, after previous: TupleField?
    ) {
        let alignment = MemoryLayout<Value>.alignment
        offset = ((previous?.end ?? 0) + alignment - 1) / alignment * alignment
        end = offset + MemoryLayout<Value>.size
        let names = KeyPathNames.names(of: keyPath)
        fill = { places, rows, binding in
            // It also says why, if what is stored cannot be read as the property's type.
            func readThroughObject(_ index: Int) {
                places.initialize(
                    index, to: unsafeDowncast(binding.makeAccessor(rows[index]), to: Root.self)[keyPath: keyPath])
            }
            guard names.count == 1, let position = binding.info.properties.firstIndex(where: { $0.name == names[0] }),
                binding.info.properties[position].isPlain
            else { return rows.indices.forEach(readThroughObject) }
            Self.read(Value.self, from: binding.columns[position], at: rows, into: places, else: readThroughObject)
        }
    }

    private static func read<Value: _Persistable>(
        _ type: Value.Type, from column: Column, at rows: [RowKey], into places: Places, else fallBack: (Int) -> Void
    ) {
        switch column.type.value {
        case .int where type == Int.self:
            places.initialize(rows, with: column.words(at: rows), else: fallBack) { Int($0) }
        case .bool where type == Bool.self:
            places.initialize(rows, with: column.words(at: rows), else: fallBack) { $0 != 0 }
        case .double where type == Double.self:
            places.initialize(rows, with: column.words(at: rows), else: fallBack) { Double(word: $0) }
        case .string where type == String.self:
            places.initialize(rows, with: column.strings(at: rows), else: fallBack) { $0 }
        default:
            for (index, row) in rows.enumerated() {
                let value = Value._from(_Datum(column.value(at: row)))
                if let value { places.initialize(index, to: value) } else { fallBack(index) }
            }
        }
    }
}
