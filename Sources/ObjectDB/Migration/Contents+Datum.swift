import ObjectDBCore

extension Contents {
    /// Reads out a value that has no column yet. An object becomes its properties, unless `link` has a row for it.
    init(_ datum: _Datum, linking link: (ObjectBase) throws(DatabaseError) -> RowID? = { _ in nil }, depth: Int = 0)
        throws(DatabaseError)
    {
        func nested(_ datum: _Datum) throws(DatabaseError) -> Contents {
            try Contents(datum, linking: link, depth: depth + 1)
        }
        guard depth < AnyRealmValue.nestingLimit else {
            throw DatabaseError(
                .invalidValue,
                "A default or a value set in a migration contains itself, or is nested more than \(depth) deep.")
        }
        if let value = datum.scalar {
            self = .value(value)
        } else if let object = datum.object, let row = try link(object) {
            self = .value(.link(row))
        } else if let entries = datum.object?.storedProperties ?? datum.entries {
            self = .entries(
                try entries.map { entry throws(DatabaseError) in (.string(entry.key), try nested(entry.value)) })
        } else if let elements = datum.elements {
            self = .elements(try elements.map(nested))
        } else {
            throw DatabaseError(.invalidValue, "A migration cannot store \(datum.summary).")
        }
    }
}

extension ObjectBase {
    /// The name and value of each property but the backlinks.
    final var storedProperties: [(key: String, value: _Datum)] {
        classInfo.properties.enumerated().filter { !$1.isBacklinks }.map { ($1.name, datum(at: $0)) }
    }
}
