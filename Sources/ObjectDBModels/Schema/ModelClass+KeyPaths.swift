import ObjectDBCore

/// What a key path through a protocol has been found to lead to.
///
/// `@unchecked Sendable`: key paths are immutable, and so are properties by now.
struct KeyPathMeaning: @unchecked Sendable {
    let keyPath: AnyKeyPath
    let property: Property?
    let isIdentifier: Bool
}

extension _ModelClass {
    func declaredProperty(at keyPath: AnyKeyPath) -> Property? {
        properties.first { $0.keyPath == keyPath } ?? superclass?.properties.first { $0.isInherited(at: keyPath) }
    }

    /// The stored property that a key path of one component stands for, even by way of a protocol.
    func property(at keyPath: AnyKeyPath) -> Property? {
        declaredProperty(at: keyPath) ?? meaning(of: keyPath)?.property
    }

    func isIdentifier(_ keyPath: AnyKeyPath) -> Bool { meaning(of: keyPath)?.isIdentifier == true }

    /// The to-one relationships that a key path goes through, and the property that it ends in.
    func properties(along keyPath: AnyKeyPath) -> [Property]? {
        if let property = property(at: keyPath) { return [property] }
        var path: [Property] = []
        for getter in KeyPathLayout(keyPath).getters {
            guard path.last.map({ $0.isRelationship && !$0.isToMany }) != false,
                let next = (path.last?.target ?? self).properties.first(where: {
                    KeyPathLayout($0.keyPath).getters == [getter]
                })
            else { return nil }
            path.append(next)
        }
        return path.isEmpty ? nil : path
    }

    private func meaning(of keyPath: AnyKeyPath) -> KeyPathMeaning? {
        nonisolated(unsafe) let keyPath = keyPath
        if let known = knownKeyPaths.withLock({ $0.first { $0.keyPath == keyPath } }) { return known }
        let special = type.specialKeyPaths
        let getters = KeyPathLayout(keyPath).getters
        let isRequirement = keyPath == special.requiredID || getters.count == 1 && getters[0].isRequirement
        let isOwnIdentifier = special.identifiers.contains(keyPath)
        guard isOwnIdentifier || isRequirement, Swift.type(of: keyPath).rootType == type else { return nil }
        let blank = makeBlank()
        let meaning = KeyPathMeaning(
            keyPath: keyPath, property: isRequirement ? witness(of: keyPath) : nil,
            isIdentifier: isOwnIdentifier
                || keyPath == special.requiredID && declaredID == nil
                    && Swift.type(of: keyPath).valueType == PersistentIdentifier.self
                    && blank[keyPath: keyPath] as? PersistentIdentifier == blank.persistentModelID
        )
        knownKeyPaths.withLock { $0.append(meaning) }
        return meaning
    }

    private var declaredID: Property? { properties.first { $0.name == "id" } }

    /// The stored property that satisfies a protocol's requirement.
    ///
    /// Nothing at run time names it. It is taken to be the only one that the requirement reads, if the requirement gives
    /// back whatever that holds, odd values included.
    private func witness(of requirement: AnyKeyPath) -> Property? {
        let candidates = properties.filter { $0.valueType == Swift.type(of: requirement).valueType && !$0.isEphemeral }
        guard !candidates.isEmpty else { return nil }
        let probe = makeBlank()
        let state = probe._modelState
        // Nothing that a computed property reads may trap.
        state.leave()
        for property in attributes {
            guard case .unloaded = state.slots[property.slot] else { continue }
            guard let sample = property.codec?.samples.first else { return nil }
            state.slots[property.slot] = .value(sample)
        }
        state.signals = Signals()
        var read: [Property] = []
        withObservationTracking {
            _ = probe[keyPath: requirement]
            read = state.locked { properties.filter { state.signals?.signal(for: $0.slot) != nil } }
        } onChange: {
        }
        guard read.count == 1, candidates.contains(read[0]) else { return nil }
        return read[0].isPassedThrough(by: requirement, of: probe) ? read[0] : nil
    }

}

extension Property {
    /// Whether a key path from a subclass leads to this property. It equals none from the class that declares it.
    func isInherited(at keyPath: AnyKeyPath) -> Bool {
        let getters = KeyPathLayout(keyPath).getters
        return getters.count == 1 && getters == KeyPathLayout(self.keyPath).getters
    }

    fileprivate func isPassedThrough(by requirement: AnyKeyPath, of probe: AnyModel) -> Bool {
        let state = probe._modelState
        guard let codec else {
            return [[], [target.makeMissing()], [target.makeMissing(), target.makeMissing()]].allSatisfy { targets in
                state.hold(targets, in: self)
                let found = (probe[keyPath: requirement] as? any _Linkable)?._models ?? []
                return targets.isEmpty && isRequiredToOne || found.elementsEqual(state.targets(of: self), by: ===)
            }
        }
        let samples = codec.samples
        return samples.count > (isOptional ? 1 : 0)
            && samples.allSatisfy { sample in
                state.slots[slot] = .value(sample)
                let found = probe[keyPath: requirement].flatMap { try? codec.encode(any: $0) }
                return found?.isIdentical(to: sample) == true
            }
    }
}

extension AnyCodec {
    /// Values of the type that a computed property would be likely to change.
    fileprivate var samples: [Value] {
        let numbers: [Int64] = [.min, -1_000_003, -128, -1, 0, 1, 2, 7, 127, 255, 65_535, 1_000_003, .max]
        let reals: [Double] = [
            -.infinity, -1e30, -2.718281828, 0, 0.000123456, 0.5, 1, 3.14159265, 1e9 + 0.25, .infinity,
        ]
        let texts = [
            "", " ", " Mixed\tCase é/É\n", "a", "https://example.org/A?b=c", String(repeating: "Long. ", count: 999),
        ]
        var values: [Value] = [.null, .bool(false), .bool(true), .uuid(UUID()), .uuid(UUID())]
        values += numbers.flatMap { [.int($0), .decimal(DecimalValue($0))] }
        values += reals.flatMap { [.double($0), .float(Float($0))] }
        values += reals.filter(\.isFinite).flatMap {
            [.date(Date(timeIntervalSince1970: $0)), .decimal(DecimalValue($0))]
        }
        values += texts.flatMap { [.string($0), .data(Data($0.utf8))] }
        return (values + cases).filter { value in
            (value.type ?? columnType.value) == columnType.value
                && (try? decode(any: value).flatMap(encode(any:)))?.isIdentical(to: value) == true
        }
    }
}

extension PersistentModel {
    fileprivate static var specialKeyPaths: (identifiers: [AnyKeyPath], requiredID: AnyKeyPath) {
        func requiredID<T: Identifiable>(of type: T.Type) -> AnyKeyPath { \T.id }
        return ([\Self.persistentModelID, \Self.id as KeyPath<Self, PersistentIdentifier>], requiredID(of: self))
    }
}
