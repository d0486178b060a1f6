import ObjectDBCore

/// The property values for one object, in whichever form the program gave them.
enum PropertySource {
    /// An object of the class itself.
    case instance(ObjectBase, ClassInfo)
    /// By the position of the property. Nil where the program left one out.
    case values([_Datum?])

    init(_ datum: _Datum, for info: ClassInfo) throws(DatabaseError) {
        if let object = datum.object, type(of: object) == info.type, !info.slots.isEmpty {
            self = .instance(object, info)
            return
        }
        let stored = info.properties.indices.filter { !info.properties[$0].isBacklinks }
        var values: [_Datum?] = Array(repeating: nil, count: info.properties.count)
        if let entries = datum.entries {
            for (key, value) in entries {
                if let position = info.position(of: key) { values[position] = value }
            }
        } else if let elements = datum.elements {
            guard elements.count <= stored.count else {
                throw DatabaseError(
                    .invalidValue,
                    "'\(info.name)' has \(stored.count) properties, but was given \(elements.count) values.")
            }
            for (position, element) in zip(stored, elements) { values[position] = element }
        } else {
            for position in stored {
                let name = info.properties[position].name
                guard let value = Self.member(name, of: datum) else {
                    if case .other(let value) = datum.kind,
                        let hidden = Reflection.mirrors(of: value).first(where: Reflection.isIncomplete)
                    {
                        throw DatabaseError(.unsupported, Reflection.complaint(about: hidden.subjectType))
                    }
                    throw DatabaseError(
                        .invalidValue,
                        "An object of class '\(info.name)' cannot be made from \(datum.summary), which has no "
                            + "'\(name)'.")
                }
                values[position] = value
            }
        }
        self = .values(values)
    }

    @inline(__always)
    subscript(position: Int) -> _Datum? {
        switch self {
        case .instance(let object, let info):
            object.handle == nil ? info.slots[position].unmanagedDatum(in: object) : object.read(position)
        case .values(let values): values[position]
        }
    }

    /// The stored property called `name`, of a model object or of any other value.
    static func member(_ name: String, of datum: _Datum) -> _Datum? {
        if let object = datum.object { return object.classInfo.position(of: name).map(object.datum(at:)) }
        guard case .other(let value) = datum.kind else { return nil }
        let children = Reflection.mirrors(of: value).flatMap(\.children)
        return children.first { $0.label == name }.map { _Datum(any: $0.value) }
    }
}
