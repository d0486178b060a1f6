import ObjectDBCore

/// Finds the stored properties that a key path goes through.
///
/// A key path to a wrapped property has no usable name, so it is applied to a stand-in object that notes its reads.
final class KeyPathNames {
    /// The one stored property that a key path's value comes from.
    struct Source: Sendable {
        let names: [String]
        /// Whether the key path gave the very value that it read.
        let isUnchanged: Bool
    }

    /// `@unchecked Sendable`: key paths are immutable, and those of models capture only indices and keys.
    private struct Key: Hashable, @unchecked Sendable {
        let keyPath: AnyKeyPath
        let mayBeComputed: Bool
    }

    private static let known: Memoized<Key, Source> = Memoized()

    private let mayBeComputed: Bool
    /// Each stand-in, and the names that lead to it.
    private var standIns: [(object: ObjectBase, names: [String])] = []
    /// The names that lead to each property that was read, in order.
    private var reads: [[String]] = []
    private var lastRead: _Datum?

    private init(mayBeComputed: Bool) {
        self.mayBeComputed = mayBeComputed
    }

    /// The names along `keyPath`, whose root must be a model class or an optional one.
    ///
    /// It may step into a collection by any index or key. It traps unless the key path ends at a stored property.
    static func names<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> [String] {
        source(of: keyPath, mayBeComputed: false).names
    }

    static func dottedName<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> String {
        names(of: keyPath).joined(separator: ".")
    }

    static func path<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> PropertyPath {
        PropertyPath(names(of: keyPath).map(PropertyPath.Step.property))
    }

    /// The stored property that `keyPath` leads to, or that a computed property at its end reads.
    static func source<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> Source {
        source(of: keyPath, mayBeComputed: true)
    }

    /// The path to watch for changes to the value at `keyPath`.
    static func observedName<Root: _Persistable>(of keyPath: PartialKeyPath<Root>) -> String {
        source(of: keyPath).names.joined(separator: ".")
    }

    private static func source<Root: _Persistable>(of keyPath: PartialKeyPath<Root>, mayBeComputed: Bool) -> Source {
        known.value(for: Key(keyPath: keyPath, mayBeComputed: mayBeComputed)) {
            KeyPathNames(mayBeComputed: mayBeComputed).record(keyPath)
        }
    }

    private func record<Root: _Persistable>(_ keyPath: PartialKeyPath<Root>) -> Source {
        // The stand-ins hold on to this.
        defer { (standIns, lastRead) = ([], nil) }
        let root = Root._type.objectType.flatMap { Root._from(_Datum(object: makeStandIn($0, at: []))) }
        let isUnchanged = root.map { isLastRead($0[keyPath: keyPath]) } == true
        let longest = reads.max { $0.count < $1.count } ?? []
        let isOnePath = !reads.isEmpty && reads.allSatisfy { longest.starts(with: $0) }
        guard isOnePath, mayBeComputed || isUnchanged && reads.count == longest.count else {
            trap(
                "The key path \(keyPath) does not lead to a @Persisted property of '\(Root.self)'"
                    + (mayBeComputed ? ", or to one that is computed from exactly one of those." : "."))
        }
        return Source(names: longest, isUnchanged: isUnchanged)
    }

    func noteRead(of position: Int, in standIn: ObjectBase) -> _Datum {
        let info = standIn.classInfo
        let property = info.properties[position]
        let names = (standIns.first { $0.object === standIn }?.names ?? []) + [property.name]
        let sample = sample(of: property, in: info.slots[position], of: standIn, at: names)
        reads.append(names)
        lastRead = sample
        return sample
    }

    /// A value for a stand-in's property. A collection has one element, if its type can give one.
    private func sample(of property: PropertyInfo, in slot: PropertySlot, of standIn: ObjectBase, at names: [String])
        -> _Datum
    {
        let type = slot.valueType._type
        let target = type.isCustom ? nil : property.targetType.map { _Datum(object: makeStandIn($0, at: names)) }
        guard property.type.isCollection else {
            return target ?? plainSample(of: property, in: slot) ?? slot.unmanagedDatum(in: standIn)
        }
        let elements = [target ?? type.element?._makeDefault()?._datum].compactMap(\.self)
        return property.type.shape == .map ? _Datum(entries: elements.map { ("", $0) }) : _Datum(elements: elements)
    }

    /// A value that a computed property is unlikely to leave as it is. Nil where the default must do.
    private func plainSample(of property: PropertyInfo, in slot: PropertySlot) -> _Datum? {
        let type = property.type.value
        // Code that is meant to run must get a number that it expects, as it may use it for an index.
        guard !slot.valueType._type.isCustom, type == .string || !mayBeComputed else { return nil }
        let odd = type == .string ? .string(" Stand-in é ") : Value.int(-37).coerced(to: type)
        return slot.valueType._from(_Datum(odd))?._datum.scalar?.isIdentical(to: odd) == true ? _Datum(odd) : nil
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

    private func makeStandIn(_ type: ObjectBase.Type, at names: [String]) -> ObjectBase {
        let standIn = type.init(_blank: ())
        for (position, slot) in ClassInfo.of(type).slots.enumerated() { slot.redirect(in: standIn, index: position) }
        standIn.recorder = self
        standIns.append((standIn, names))
        return standIn
    }
}

extension _Persistable {
    /// This value, if it is a stand-in object. A collection that holds one gives it for every index and key.
    var asStandIn: Self? {
        Self._type.objectType != nil && !Self._type.isCustom && _datum.object?.recorder != nil ? self : nil
    }
}
