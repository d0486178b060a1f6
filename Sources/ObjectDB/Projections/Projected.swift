import ObjectDBCore

/// Makes a property of a ``Projection`` stand for what a key path leads to from its object.
///
/// The path may cross links, and may end in something that is computed from one stored property, as
/// `\Person.dogs.count` does. Such a property can only be read.
@propertyWrapper
public struct Projected<Root: ObjectBase, Value> {
    private let keyPath: KeyPath<Root, Value>

    /// Projects the value at `keyPath`.
    public init(_ keyPath: KeyPath<Root, Value>) {
        self.keyPath = keyPath
    }

    /// A wrapper must declare it, but every access goes through the subscript, which has the projection.
    @available(*, unavailable, message: "@Projected works only on properties of a Projection")
    public var wrappedValue: Value {
        get { fatalError() }
        set { fatalError() }
    }

    /// The getter and setter of the property.
    public static subscript<Owner: Projection<Root>>(
        _enclosingInstance projection: Owner,
        wrapped wrappedPath: ReferenceWritableKeyPath<Owner, Value>,
        storage storagePath: ReferenceWritableKeyPath<Owner, Projected>
    ) -> Value {
        get { projection.rootObject[keyPath: projection[keyPath: storagePath].keyPath] }
        set { projection[keyPath: storagePath].keyPath.write(newValue, in: projection.rootObject) }
    }
}

extension Projected: ProjectedWrapper {
    func property(named name: String) -> ProjectedProperty {
        ProjectedProperty(name: name, keyPath: keyPath, names: KeyPathNames.source(of: keyPath).names)
    }
}

extension KeyPath where Root: ObjectBase {
    /// Sets the stored property at the end, and does nothing if a link on the way is nil.
    func write(_ value: Value, in object: Root) {
        if let writable = self as? ReferenceWritableKeyPath<Root, Value> {
            object[keyPath: writable] = value
            return
        }
        // Swift cannot write through `?.`, but the names of the properties can.
        let source = KeyPathNames.source(of: self)
        guard source.isUnchanged, Root.isSingleValue(at: source.names) else {
            trap("The projected key path \(self) cannot be set. Change the stored property that it comes from.")
        }
        object.setValue(value, forKeyPath: source.names.joined(separator: "."))
    }
}

extension ObjectBase {
    /// Whether a path of names meets no collection.
    fileprivate static func isSingleValue(at names: [String]) -> Bool {
        var type: ObjectBase.Type? = self
        return names.allSatisfy { name in
            guard let info = type.map(ClassInfo.of), let position = info.position(of: name) else { return false }
            type = info.properties[position].targetType
            return !info.properties[position].type.isCollection
        }
    }
}
