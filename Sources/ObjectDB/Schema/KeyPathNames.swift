import ObjectDBCore

/// Finds the stored properties that a key path goes through.
///
/// A key path to a wrapped property has no usable name, so it is applied to a stand-in object that notes its reads.
final class KeyPathNames {
    /// `@unchecked Sendable`: key paths are immutable, and those of models capture nothing.
    private struct Key: Hashable, @unchecked Sendable {
        let keyPath: AnyKeyPath
    }

    private static let known: Memoized<Key, [String]> = Memoized()

    private var names: [String] = []
    /// The stand-in that the next read should come from, if the path can go on.
    private weak var expected: ObjectBase?
    private var isChain: Bool = true
    private var lastRead: _Datum?

    /// The names along `keyPath`, whose root must be a model class or an optional one.
    static func names<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> [String] {
        known.value(for: Key(keyPath: keyPath)) { record(keyPath) }
    }

    private static func record<Root: _Persistable>(_ keyPath: PartialKeyPath<Root>) -> [String] {
        let recorder = KeyPathNames()
        let root = Root._type.objectType.flatMap { Root._from(_Datum(object: recorder.makeStandIn($0))) }
        guard let result = root?[keyPath: keyPath], recorder.isChain, recorder.isLastRead(result) else {
            trap("The key path \(keyPath) does not lead to a @Persisted property of '\(Root.self)'.")
        }
        return recorder.names
    }

    static func dottedName<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> String {
        names(of: keyPath).joined(separator: ".")
    }

    static func path<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> PropertyPath {
        PropertyPath(names(of: keyPath).map(PropertyPath.Step.property))
    }

    func noteRead(of position: Int, in standIn: ObjectBase) -> _Datum {
        let info = standIn.classInfo
        let property = info.properties[position]
        if standIn !== expected { isChain = false }
        expected = nil
        names.append(property.name)
        lastRead = sample(of: property, in: info.slots[position], of: standIn)
        return lastRead ?? _Datum(.null)
    }

    /// A value for a stand-in's property: if possible, one that a computed property is unlikely to leave as it is.
    private func sample(of property: PropertyInfo, in slot: PropertySlot, of standIn: ObjectBase) -> _Datum {
        guard !property.type.isCollection else { return slot.unmanagedDatum(in: standIn) }
        if let target = property.targetType, !slot.valueType._type.isCustom {
            return _Datum(object: makeStandIn(target))
        }
        let odd =
            property.type.value == .string ? .string(" Stand-in é ") : Value.int(-37).coerced(to: property.type.value)
        let isReadable =
            !slot.valueType._type.isCustom
            && slot.valueType._from(_Datum(odd))?._datum.scalar?.isIdentical(to: odd) == true
        return isReadable ? _Datum(odd) : slot.unmanagedDatum(in: standIn)
    }

    /// False for a computed property that reads a stored one and makes something else of it.
    private func isLastRead(_ result: Any) -> Bool {
        let datum = _Datum(any: result)
        guard let expected = lastRead?.scalar else { return lastRead != nil && datum.scalar == nil }
        // A custom type need not give back the very value that it was made from.
        return datum.scalar?.isIdentical(to: expected) == true || Self.isCustom(result)
    }

    private static func isCustom(_ value: Any) -> Bool {
        (type(of: value) as? any _Persistable.Type)?._type.isCustom == true
    }

    private func makeStandIn(_ type: ObjectBase.Type) -> ObjectBase {
        let standIn = type.init(_blank: ())
        for (position, slot) in ClassInfo.of(type).slots.enumerated() { slot.redirect(in: standIn, index: position) }
        standIn.recorder = self
        expected = standIn
        return standIn
    }
}
