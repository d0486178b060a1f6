import ObjectDBCore

/// Loads a JSON array, JSON Lines or CSV into a class, in one write.
package enum Importer {
    package struct Options {
        /// Whether a record that matches a stored object changes the fields that it has, instead of being an error.
        package var updates: Bool = false
        package var ignoresUnknownFields: Bool = false
        package var spelling: Spelling = Spelling()

        /// Hears of input that was read in one of two ways, once all of it is loaded.
        package var notify: (String) -> Void = { _ in }

        package init() {}
    }

    /// Loads every record or, if it throws, none.
    /// - Returns: The number of records.
    package static func load(
        _ input: TextInput, into storedClass: StoredClass, of session: Session, options: Options = Options()
    )
        throws -> Int
    {
        let table = storedClass.table
        guard !table.isEmbedded else {
            throw DatabaseError(.invalidValue, "'\(table.name)' is embedded. Import its objects inside their owners.")
        }
        guard !options.updates || table.indexes.contains(where: { $0.schema.kind.isUnique }) else {
            throw DatabaseError(
                .invalidValue, "'\(table.name)' has no primary key or unique property to find objects to update by.")
        }
        // A failed export leaves an empty file, which must not pass for one without records.
        guard try input.peek() != nil else { throw input.fault("there is no data") }
        let first = try input.firstVisibleByte()
        let isJSON = first == nil || first == UInt8(ascii: "[") || first == UInt8(ascii: "{")
        let csv = isJSON ? nil : try CSVRecords(input, of: storedClass)
        var options = options
        options.spelling.doubtsPoint = csv?.separator == UInt8(ascii: ";")
        let writer = RecordWriter(storedClass: storedClass, options: options)
        var blankRows = BlankRows()
        let count = try session.write {
            try session.catalog.withdrawReaders { _ in true }
            if let csv {
                blankRows = try csv.forEachRecord(writer.store)
            } else {
                try JSONReader(input: input).forEachRecord(writer.store)
            }
            return try writer.finish(in: session)
        }
        blankRows.remarks.forEach(options.notify)
        return count
    }
}
