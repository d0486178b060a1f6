import ObjectDBCore

/// The values for one row: those that the program gave, checked, and the class's defaults for the rest.
struct RowSource {
    private let given: PropertySource
    /// A fresh instance, made when a default is first needed, so that a generated key is generated once.
    private var defaults: ObjectBase?

    init(_ given: PropertySource) {
        self.given = given
    }

    /// The object that was given, if it is an unmanaged one of the row's own class.
    var unmanagedInstance: ObjectBase? {
        if case .instance(let object, _) = given, object.handle == nil { object } else { nil }
    }

    mutating func datum(at position: Int, of binding: ClassBinding, orDefault: Bool) throws(DatabaseError) -> _Datum? {
        if let datum = given[position] {
            if case .values = given { try binding.info.checkThatItReads(datum, at: position) }
            return datum
        }
        guard orDefault else { return nil }
        guard !binding.isDynamic else { return _Datum(binding.columns[position].schema.fill) }
        if defaults == nil { defaults = binding.info.type.init(_blank: ()) }
        return defaults?.datum(at: position)
    }

    mutating func plainValue(at position: Int, of binding: ClassBinding, orDefault: Bool) throws(DatabaseError)
        -> Value?
    {
        guard let datum = try datum(at: position, of: binding, orDefault: orDefault) else { return nil }
        guard let scalar = datum.scalar else { throw binding.columns[position].refusal(of: datum.summary) }
        if case .instance = given { return scalar }
        let value = scalar.coerced(to: binding.columns[position].type.value)
        try binding.columns[position].check(value)
        return value
    }

    /// Adds a row with the plain values. Links and collections are left empty.
    mutating func insertRow(of binding: ClassBinding) throws(DatabaseError) -> RowKey {
        // An instance's own values have the right types already.
        if let object = unmanagedInstance { return try binding.insertRow(from: object) }
        var values = binding.blankRow
        for case (let column, let position?) in binding.plainPositionsByColumn.enumerated() {
            values[column] = try plainValue(at: position, of: binding, orDefault: true) ?? .null
        }
        return try binding.table.insert(values)
    }
}
