import ObjectDBCore

/// Gives objects, managed or not, values that are equal exactly when the objects are the same.
struct ObjectNumbering: Equatable {
    private var numbers: [_Datum.Identity: RowKey] = [:]

    var isEmpty: Bool { numbers.isEmpty }

    mutating func value(for object: ObjectBase) -> Value {
        let number = numbers[.object(object)] ?? RowKey(numbers.count)
        numbers[.object(object)] = number
        return .link(RowID(table: 0, key: number))
    }
}

/// Presents a program's values to a predicate that is evaluated outside the database.
final class SubjectReader {
    private var objects: ObjectNumbering
    private var otherCount: RowKey = 0

    /// - Parameter objects: Those among the predicate's arguments.
    init(objects: ObjectNumbering) {
        self.objects = objects
    }

    func value(for object: ObjectBase) -> Value { objects.value(for: object) }

    func subject(for datum: _Datum) -> Subject {
        if let value = datum.scalar { return .value(value) }
        if let elements = datum.elements { return .list(elements.map(subject(for:))) }
        if let entries = datum.entries {
            return .dictionary(Dictionary(entries.map { ($0.key, subject(for: $0.value)) }) { first, _ in first })
        }
        // What is not a model object equals nothing.
        otherCount += 1
        let identity = datum.object == nil ? .value(.link(RowID(table: 1, key: otherCount))) : identity(of: datum)
        return .object(identity: identity) { Self.member($0, of: datum).map(self.subject(for:)) }
    }

    /// What an object or a custom value equals.
    func identity(of datum: _Datum) -> NestedValue {
        do { return try NestedValue(datum, identifying: value(for:)) } catch { trap(error.message) }
    }

    private static func member(_ name: String, of datum: _Datum) -> _Datum? {
        let member = PropertySource.member(name, of: datum)
        guard let info = datum.object?.classInfo, !info.slots.isEmpty, let position = info.position(of: name),
            info.slots[position].valueType._type.isCustomObject
        else { return member }
        return member?.asCustom
    }
}
