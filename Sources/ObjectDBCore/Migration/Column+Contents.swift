extension Column {
    func contents(at row: RowKey) -> Contents {
        let values: [Contents] = values(at: row).map { value in
            guard let link = value.target, let nested = table.catalog.table(link.table),
                nested.isNestedCollection
            else { return .value(value) }
            return nested.columns[0].contents(at: link.key)
        }
        switch type.shape {
        case .single: return values[0]
        case .list, .set: return .elements(values)
        case .map: return .entries(Array(zip(collection(at: row).keys, values)))
        }
    }

    /// Replaces what the row holds, with whatever conversions lose nothing.
    ///
    /// - Parameter makingObjects: Whether entries may become a new object of the class that the column links to.
    /// - Returns: False if something would be lost. Nested collections made on the way may then have no owner.
    func store(_ contents: Contents, at row: RowKey, makingObjects: Bool) throws(DatabaseError) -> Bool {
        guard type.isCollection else {
            var contents = contents
            if type.value != .any, case .elements(let elements) = contents, elements.count == 1 {
                contents = elements[0]
            }
            guard let value = try element(for: contents, makingObjects: makingObjects) else { return false }
            try set(value, at: row)
            return true
        }
        var keys: [Value] = []
        var parts: [Contents] = []
        switch (contents, type.shape) {
        case (_, _) where contents.isEmpty: break
        case (.entries(let entries), .map): (keys, parts) = (entries.map(\.key), entries.map(\.contents))
        case (_, .map): return false
        case (.elements(let elements), _): parts = elements
        default: parts = [contents]
        }
        var values: [Value] = []
        for part in parts {
            guard let value = try element(for: part, makingObjects: makingObjects) else { return false }
            values.append(value)
        }
        guard type.shape != .set || Set(values).count == values.count else { return false }
        try replaceElements(at: row, with: values, keys: keys)
        return true
    }

    /// - Parameter keys: For a map, the key of each value.
    package func replaceElements(at row: RowKey, with values: [Value], keys: [Value]) throws(DatabaseError) {
        let collection = collection(at: row)
        collection.remove(0..<collection.count)
        switch type.shape {
        case .map:
            for case (.string(let key), let value) in zip(keys, values) { try collection.setValue(value, forKey: key) }
        case .set: for value in values { try collection.insert(member: value) }
        case .list, .single: for value in values { try collection.append(value) }
        }
    }

    /// Gives the row the default that the model declares.
    func storeDefault(at row: RowKey) throws(DatabaseError) {
        let contents =
            try table.entity?[property: schema.name]?.makeDefault() ?? .value(.null)
        guard try store(contents, at: row, makingObjects: true) else { throw refusal(of: "its default, \(contents)") }
    }

    private func element(for contents: Contents, makingObjects: Bool) throws(DatabaseError) -> Value? {
        if case .value(let value) = contents {
            guard let converted = value.isNull ? type.zero : value.converted(to: type.value) else { return nil }
            return (try? check(converted)) == nil ? nil : converted
        }
        if type.value == .any {
            let schema: TableSchema = if case .elements = contents { .nestedList } else { .nestedDictionary }
            guard let nested = table.catalog.table(schema.id) else { return nil }
            let row = try nested.insert([.null])
            return try nested.columns[0].store(contents, at: row, makingObjects: false)
                ? .link(RowID(table: nested.id, key: row)) : nil
        }
        guard makingObjects, let target = targetClass, case .entries(let entries) = contents else { return nil }
        return try target.insertObject(with: entries).map { .link(RowID(table: target.table.id, key: $0)) }
    }
}

extension StoredClass {
    /// Returns nil unless every entry has a property that can hold it. The other properties take their defaults.
    fileprivate func insertObject(with entries: [Contents.Entry]) throws(DatabaseError) -> RowKey? {
        guard entries.allSatisfy({ entry in columns.contains { .string($0.propertyName) == entry.key } }) else {
            return nil
        }
        let row = try table.insert(blankRow)
        for column in columns {
            if let contents = entries.first(where: { $0.key == .string(column.propertyName) })?.contents {
                guard try column.store(contents, at: row, makingObjects: true) else { return nil }
            } else {
                try column.storeDefault(at: row)
            }
        }
        return row
    }
}
