import ObjectDBCore

/// One element of the tuples of ``PropertyValues``: where it lies, and how it is read.
struct TupleField {
    let offset: Int
    let end: Int
    /// Initializes a place for each row.
    let fill: (StridedMemory, [RowKey], ClassBinding) -> Void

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
            let column = binding.columns[position]
            for index in column.read(Value.self, at: rows, into: places)..<rows.count {
                let value = Value._from(_Datum(column.value(at: rows[index])))
                if let value { places.initialize(index, to: value) } else { readThroughObject(index) }
            }
        }
    }
}
