import ObjectDBCore
import Synchronization

/// Finds the stored properties that a key path goes through.
///
/// A key path to a wrapped property has no usable name, so it is applied to a stand-in object that notes its reads.
final class KeyPathNames {
    /// `@unchecked Sendable`: key paths are immutable, and those of models capture nothing.
    private struct Key: Hashable, @unchecked Sendable {
        let keyPath: AnyKeyPath
    }

    private static let known: Mutex<[Key: [String]]> = Mutex([:])

    private var names: [String] = []
    /// The stand-in that the next read should come from, if the path can go on.
    private weak var expected: ObjectBase?
    private var isChain: Bool = true

    /// The names along `keyPath`, whose root must be a model class or an optional one.
    static func names<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> [String] {
        if let names: [String] = known.withLock({ $0[Key(keyPath: keyPath)] }) { return names }
        let recorder: KeyPathNames = KeyPathNames()
        let root: Root? = Root._type.objectType.flatMap { Root._from(_Datum(object: recorder.makeStandIn($0))) }
        _ = root?[keyPath: keyPath]
        guard recorder.isChain, !recorder.names.isEmpty else {
            trap("The key path \(keyPath) does not lead to a @Persisted property of '\(Root.self)'.")
        }
        let names: [String] = recorder.names
        known.withLock { $0[Key(keyPath: keyPath)] = names }
        return names
    }

    static func dottedName<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> String {
        names(of: keyPath).joined(separator: ".")
    }

    static func path<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> PropertyPath {
        PropertyPath(names(of: keyPath).map(PropertyPath.Step.property))
    }

    func noteRead(of position: Int, in standIn: ObjectBase) -> _Datum {
        let info: ClassInfo = standIn.classInfo
        let property: PropertyInfo = info.properties[position]
        if standIn !== expected { isChain = false }
        expected = nil
        names.append(property.name)
        guard let target: ObjectBase.Type = property.targetType, !property.type.isCollection,
            !info.slots[position].valueType._type.isCustom
        else { return info.slots[position].unmanagedDatum(in: standIn) }
        return _Datum(object: makeStandIn(target))
    }

    private func makeStandIn(_ type: ObjectBase.Type) -> ObjectBase {
        let standIn: ObjectBase = type.init(_blank: ())
        for (position, slot) in ClassInfo.of(type).slots.enumerated() { slot.redirect(in: standIn, index: position) }
        standIn.recorder = self
        expected = standIn
        return standIn
    }
}
