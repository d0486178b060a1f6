// What a property holds when a migration has nothing else for it.

extension Entity.Property {
    func makeDefault() throws(DatabaseError) -> Contents {
        switch defaultValue {
        case .constant(let value): .value(value.isNull && !type.isCollection ? type.zero : value)
        case .generated(let generate): .value(generate())
        case .composite(let make): try make()
        }
    }

    /// The default as a column's fill value, if it can be one. Otherwise it has to be written to each row.
    var fill: Value? {
        guard case .constant = defaultValue, case .value(let value)? = try? makeDefault(), value.target == nil else {
            return nil
        }
        // A value of type `any` is stored with its type and length.
        return value.variableSize + (type.value == .any ? 3 : 0) <= Chunk.inlineLimit ? value : nil
    }
}
