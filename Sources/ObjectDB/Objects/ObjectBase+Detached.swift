import ObjectDBCore

extension _ObjectAdditions {
    /// An unmanaged copy of the object and of everything that it links to, with shared objects and cycles kept.
    ///
    /// Backlinks are empty in the copy.
    /// - Complexity: In proportion to all that the object reaches.
    public func detached() -> Self {
        var copier = Detacher()
        return unsafeDowncast(copier.detach(self), to: Self.self)
    }
}

/// Copies a graph with a work list, so that a long chain cannot overflow the stack.
private struct Detacher {
    private var copies: [_Datum.Identity: ObjectBase] = [:]
    private var unfilled: [(original: ObjectBase, copy: ObjectBase)] = []

    mutating func detach(_ root: ObjectBase) -> ObjectBase {
        let result = copy(of: root)
        while let (original, copy) = unfilled.popLast() { fill(copy, from: original) }
        return result
    }

    private mutating func copy(of original: ObjectBase) -> ObjectBase {
        if let known = copies[.object(original)] { return known }
        if original is DynamicObject {
            trap("An object of class '\(original.classInfo.name)' cannot be detached without its model class.")
        }
        let copy = type(of: original).init(_blank: ())
        copies[.object(original)] = copy
        unfilled.append((original, copy))
        return copy
    }

    private mutating func fill(_ copy: ObjectBase, from original: ObjectBase) {
        let info = original.classInfo
        for position in info.properties.indices where !info.properties[position].isBacklinks {
            let mark = unfilled.count
            let value = detached(original.datum(at: position), depth: 0)
            // A custom type reads its embedded object as it is assigned, so that must be filled first.
            while info.slots[position].valueType._type.isCustom, unfilled.count > mark {
                let (embedded, embeddedCopy) = unfilled.removeLast()
                fill(embeddedCopy, from: embedded)
            }
            copy.setUntypedValue(value, at: position)
        }
    }

    private mutating func detached(_ datum: _Datum, depth: Int) -> _Datum {
        if let object = datum.object { return _Datum(object: copy(of: object)) }
        guard depth <= AnyRealmValue.nestingLimit else {
            trap("Collections nest more than \(AnyRealmValue.nestingLimit) deep, or contain themselves.")
        }
        if let entries = datum.entries {
            return _Datum(entries: entries.map { ($0.key, detached($0.value, depth: depth + 1)) })
        }
        return datum.elements.map { _Datum(elements: $0.map { detached($0, depth: depth + 1) }) } ?? datum
    }
}
