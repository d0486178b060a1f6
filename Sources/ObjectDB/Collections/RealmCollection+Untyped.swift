import Foundation
import ObjectDBCore

// The properties of the elements by name, with values of any type.

extension RealmCollection {
    /// The value of the property called `key` in each element. For plain values, `key` is `"self"`.
    public func value(forKey key: String) -> Any? { value(forKeyPath: key) }

    /// The value at a path in each element, or what an operator in the path makes of them all.
    ///
    /// `@count` gives the count; `@min`, `@max`, `@sum` and `@avg` aggregate the path after them.
    ///
    /// `@unionOfObjects` gives the path's values without the nils, and `@unionOfArrays` the elements of the collections
    /// that it leads to. `@distinctUnionOfObjects` and `@distinctUnionOfArrays` also leave out repeats.
    public func value(forKeyPath keyPath: String) -> Any? {
        let parts = keyPath.split(separator: ".", maxSplits: 1).map(String.init)
        let rest = parts.count == 2 ? parts[1] : "self"
        func aggregated(_ kind: Aggregate) -> Any? { _Datum(aggregate(kind, of: PropertyPath(dotted: rest))).untyped }
        switch parts.first {
        case "@count"?: return count._datum.untyped
        case "@min"?: return aggregated(.min)
        case "@max"?: return aggregated(.max)
        case "@sum"?: return aggregated(.sum)
        case "@avg"?: return aggregated(.average)
        case "@unionOfObjects"?, "@distinctUnionOfObjects"?, "@unionOfArrays"?, "@distinctUnionOfArrays"?:
            var datums = values(at: rest).map { _Datum(any: $0) }
            if parts[0].hasSuffix("Arrays") { datums = datums.flatMap { $0.elements ?? [] } }
            var seen: Set<_Datum.Identity> = []
            if parts[0].hasPrefix("@distinct") { datums = datums.filter { seen.insert($0.identity).inserted } }
            return datums.filter { !$0.isNull }.compactMap(\.untyped)
        default: return codedValues(at: keyPath)
        }
    }

    /// Sets the property called `key` in each of the objects that the collection has now.
    ///
    /// In a list or a set of plain values, the key `"self"` puts the value in place of each element.
    public func setValue(_ value: Any?, forKey key: String) {
        let datum = _Datum(any: value)
        if key == "self", Element._type.objectType == nil, replaceEachElement(with: datum) { return }
        for element in self {
            let member = element._datum
            guard member.object != nil || member.isNull else {
                trap(
                    "A collection of \(Element.self) has no objects to set '\(key)' in. Assign to its elements instead."
                )
            }
            // Setting a link can delete embedded objects that are further on.
            if member.object?.isInvalidated == false { member.object?.setValue(datum, forKey: key) }
        }
    }

    /// - Returns: Whether the collection is of a kind that can be changed.
    private func replaceEachElement(with datum: _Datum) -> Bool {
        guard let element = Element.converting(datum) else {
            trap("A collection of \(Element.self) cannot hold \(datum.summary).")
        }
        if let list = self as? List<Element> {
            for position in list.indices { list[position] = element }
        } else if let set = self as? MutableSet<Element> {
            guard !set.isEmpty else { return true }
            set.removeAll()
            set.insert(element)
        } else {
            return false
        }
        return true
    }

    /// The values at `path` as key-value coding gives them: those of a set are a set too.
    fileprivate func codedValues(at path: String) -> [Any] {
        guard self is MutableSet<Element> else { return values(at: path) }
        var seen: Set<_Datum.Identity> = []
        return values(at: path).filter { seen.insert(_Datum(any: $0).identity).inserted }
    }

    /// One for each element, with `NSNull` for nil.
    private func values(at path: String) -> [Any] {
        Array(self).map { element in
            (path == "self" ? element._datum.untyped : element._datum.object?.value(forKeyPath: path)) ?? UntypedNil()
        }
    }
}

extension List {
    /// The value of the property called `key` in each element, with `NSNull` for nil.
    public func value(forKey key: String) -> [AnyObject] { codedValues(at: key).map { $0 as AnyObject } }

    /// The value at a path through links in each element, as an array. It takes no operator such as `@sum`.
    @_disfavoredOverload
    public func value(forKeyPath keyPath: String) -> [AnyObject] { value(forKey: keyPath) }
}

extension MutableSet {
    /// The distinct values of the property called `key` in the members, with `NSNull` for nil.
    public func value(forKey key: String) -> [AnyObject] { codedValues(at: key).map { $0 as AnyObject } }
}
