import Foundation
import ObjectDBCore

// Properties by name, with values of any type.

extension ObjectBase {
    /// The value at the end of a path such as `"owner.name"`, or nil if a link on the way is nil.
    ///
    /// A path through a collection gives an array, or a number if it goes on with `@count`, `@sum` and their kin. After
    /// a map it goes on with one of those, or with a key.
    public func value(forKeyPath keyPath: String) -> Any? {
        let parts = keyPath.split(separator: ".", maxSplits: 1)
        guard parts.count == 2 else { return value(forKey: keyPath) }
        return switch value(forKey: String(parts[0])) {
        case let object as ObjectBase: object.value(forKeyPath: String(parts[1]))
        case let collection as any RealmCollection: collection.value(forKeyPath: String(parts[1]))
        case let map as any RealmKeyedCollection: map.value(forKeyPath: String(parts[1]))
        case nil: nil
        default: trap("The path '\(keyPath)' goes on past '\(classInfo.name).\(parts[0])', which is not a link.")
        }
    }

    /// Sets the property at the end of a path through links. It does nothing if a link on the way is nil.
    public func setValue(_ value: Any?, forKeyPath keyPath: String) {
        guard let dot = keyPath.lastIndex(of: ".") else { return setValue(value, forKey: keyPath) }
        let owner = self.value(forKeyPath: String(keyPath[..<dot])) as? ObjectBase
        owner?.setValue(value, forKey: String(keyPath[dot...].dropFirst()))
    }

    /// The value of each of the named properties, with `NSNull` for nil.
    public func dictionaryWithValues(forKeys keys: [String]) -> [String: Any] {
        Dictionary(keys.map { ($0, value(forKey: $0) ?? UntypedNil()) }) { first, _ in first }
    }

    /// Sets each of the named properties.
    public func setValuesForKeys(_ values: [String: Any]) {
        for (key, value) in values { setValue(value, forKey: key) }
    }

    /// The list called `propertyName`, with dynamic objects as its elements. The object must be managed.
    ///
    /// One of plain values can be counted and emptied. To read those, use the subscript.
    public func dynamicList(_ propertyName: String) -> List<DynamicObject> {
        dynamicCollection(propertyName, shape: .list).map(List.init(managed:)) ?? List()
    }

    /// The set called `propertyName`, with dynamic objects as its elements. The object must be managed.
    ///
    /// One of plain values can be counted and emptied. To read those, use the subscript.
    public func dynamicMutableSet(_ propertyName: String) -> MutableSet<DynamicObject> {
        dynamicCollection(propertyName, shape: .set).map(MutableSet.init(managed:)) ?? MutableSet()
    }

    /// The map called `propertyName`, with dynamic objects as its values. The object must be managed.
    ///
    /// One of plain values can be counted and emptied. To read those, use the subscript.
    public func dynamicMap<Key: _MapKey>(_ propertyName: String) -> Map<Key, DynamicObject?> {
        dynamicCollection(propertyName, shape: .map).map(Map.init(managed:)) ?? Map()
    }

    final func untypedValue(at position: Int) -> Any? {
        let info = classInfo
        let property = info.properties[position]
        let slot = info.slots.isEmpty ? nil : info.slots[position]
        if property.type.isCollection, let slot {
            guard handle != nil else { return slot.unmanagedValue(in: self) }
            return slot.valueType._read(position, of: self) ?? slot.valueType._from(read(position))
        }
        let datum = datum(at: position)
        if property.isBacklinks { return datum.managed.map(Results<DynamicObject>.init(_:)) }
        if property.type.isCollection { return property.type.dynamicType._from(datum) }
        if slot == nil, let target = datum.object?.handle { return target.accessor(dynamic: false) }
        // A stored value that an optional enum has no case for is nil by name too.
        return property.narrowType?._from(datum)?._datum.isNull == true ? nil : datum.untyped
    }

    final func setUntypedValue(_ value: Any?, at position: Int) {
        let info = classInfo
        let datum = _Datum(optional: value)
        if let realm = handle?.realm {
            realm.change(info.qualifiedName(of: position)) { () throws(DatabaseError) in
                try info.checkThatItReads(datum, at: position)
                let type = info.properties[position].type.value
                write(datum.scalar.map { _Datum($0.coerced(to: type)) } ?? datum, to: position)
            }
            return
        }
        guard !info.properties[position].isBacklinks, info.slots[position].assign(datum, in: self) else {
            trap(
                "\(info.qualifiedName(of: position)) is of type \(info.slots[position].valueType), and cannot hold "
                    + "\(datum.summary).")
        }
    }

    final func assignProperties(from datum: _Datum) {
        let info = classInfo
        do throws(DatabaseError) {
            let source = try PropertySource(datum, for: info)
            for position in info.properties.indices where !info.properties[position].isBacklinks {
                if let value = source[position] { setUntypedValue(value, at: position) }
            }
        } catch {
            trap(error.message)
        }
    }

    /// Nil after a mistake that has made the write fail, which must be able to reach its end.
    private func dynamicCollection(_ name: String, shape: ColumnType.Shape) -> ManagedCollection? {
        if handle == nil, self is DynamicObject { return nil }
        if let handle, let migration = handle.realm.migration {
            return migration.collection(named: name, shape: shape, of: handle.binding, at: handle.row)
        }
        let position = classInfo.requirePosition(of: name)
        let property = classInfo.properties[position]
        guard property.type.shape == shape, !property.isBacklinks else {
            trap(
                "\(classInfo.qualifiedName(of: position)) is of type \(property.type), not a \(shape). "
                    + "Use the subscript instead.")
        }
        guard let handle else {
            trap(
                "\(classInfo.qualifiedName(of: position)) has no dynamic form while its object is unmanaged. Use "
                    + "the subscript instead.")
        }
        return handle.collection(at: position, dynamic: true)
    }
}
