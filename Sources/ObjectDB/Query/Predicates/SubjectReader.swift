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
    /// The names of the program's classes in each hierarchy, by its root.
    private static let subclassNames: Memoized<ObjectIdentifier, [String]> = Memoized()

    private var objects: ObjectNumbering
    private var otherCount: RowKey = 0

    /// - Parameter objects: Those among the predicate's arguments.
    init(objects: ObjectNumbering) {
        self.objects = objects
    }

    func value(for object: ObjectBase) -> Value { objects.value(for: object) }

    func subject<Element: _Persistable>(forElement element: Element) -> Subject {
        subject(for: element._datum, of: Element._type.column)
    }

    /// - Parameter holdsAny: Whether the elements, if it has any, are of type `any`.
    func subject(for datum: _Datum, holdsAny: Bool = false) -> Subject {
        func inner(_ datum: _Datum) -> Subject {
            holdsAny ? .any(subject(for: datum, holdsAny: true)) : subject(for: datum)
        }
        if let value = datum.scalar { return .value(value) }
        if let elements = datum.elements { return .list(elements.map(inner)) }
        if let entries = datum.entries {
            return .dictionary(Dictionary(entries.map { ($0.key, inner($0.value)) }) { first, _ in first })
        }
        // What is not a model object equals nothing.
        otherCount += 1
        let identity = datum.object == nil ? .value(.link(RowID(table: 1, key: otherCount))) : identity(of: datum)
        return .object(identity: identity) { self.member($0, of: datum) }
    }

    /// What an object or a custom value equals.
    func identity(of datum: _Datum) -> NestedValue {
        do { return try NestedValue(datum, identifying: value(for:)) } catch { trap(error.message) }
    }

    private func subject(for datum: _Datum, of type: ColumnType) -> Subject {
        let subject = subject(for: datum, holdsAny: type.value == .any)
        return type.value == .any && !type.isCollection ? .any(subject) : subject
    }

    private func member(_ name: String, of datum: _Datum) -> Subject? {
        guard let member = PropertySource.member(name, of: datum) else { return cast(datum, toClassNamed: name) }
        guard let info = datum.object?.classInfo, let position = info.position(of: name) else {
            return subject(for: member)
        }
        let isCustom = !info.slots.isEmpty && info.slots[position].valueType._type.isCustomObject
        return subject(for: isCustom ? member.asCustom : member, of: info.properties[position].type)
    }

    /// The object if it is of that class, and otherwise null. Nil if its hierarchy has no such class.
    private func cast(_ datum: _Datum, toClassNamed name: String) -> Subject? {
        guard let info = datum.object?.classInfo, info.isPolymorphic, let root = info.lineage.last else { return nil }
        if info.lineage.contains(where: { $0.name == name }) { return subject(for: datum) }
        let names = Self.subclassNames.value(for: ObjectIdentifier(root.type)) {
            let types = ((try? LoadedClasses.models()) ?? []).map(\.type)
            return types.filter { sequence(first: $0 as AnyClass, next: _getSuperclass).contains { $0 == root.type } }
                .map {
                    $0.className()
                }
        }
        return names.contains(name) || info.slots.isEmpty ? .value(.null) : nil
    }
}
