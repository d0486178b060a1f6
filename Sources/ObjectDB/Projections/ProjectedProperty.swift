import Foundation

/// A ``Projected`` of any type.
protocol ProjectedWrapper {
    func property(named name: String) -> ProjectedProperty
}

/// A property of a projection's class.
///
/// `@unchecked Sendable`: key paths are immutable, and those of models capture only indices and keys.
struct ProjectedProperty: @unchecked Sendable {
    private static let known: Memoized<ObjectIdentifier, [ProjectedProperty]> = Memoized()

    let name: String
    /// It starts from the projection's object.
    let keyPath: AnyKeyPath
    /// The stored properties that the key path goes through.
    let names: [String]

    var path: String { names.joined(separator: ".") }

    /// Those of a projection's class, with the superclasses' first.
    static func all(of projection: AnyObject) -> [ProjectedProperty] {
        known.value(for: ObjectIdentifier(type(of: projection))) {
            let mirrors = Reflection.mirrors(of: projection)
            if mirrors.contains(where: Reflection.isIncomplete) {
                trap(Reflection.complaint(about: type(of: projection)))
            }
            return mirrors.reversed().flatMap(\.children).compactMap { label, value in
                (value as? any ProjectedWrapper)?.property(named: String((label ?? "").dropFirst()))
            }
        }
    }

    /// The value as a ``PropertyChange`` has it: `NSNull` for nil, and nil for a collection.
    func reportedValue(in root: ObjectBase) -> Any? {
        guard let value = (root as Any)[keyPath: keyPath] else { return nil }
        // An optional gives up what it wraps to a cast.
        if value is any ThreadConfined, !(value is ObjectBase) { return nil }
        let mirror = Mirror(reflecting: value)
        return mirror.displayStyle == .optional ? mirror.children.first?.value ?? UntypedNil() : value
    }
}

extension ProjectionObservable {
    var projectedProperties: [ProjectedProperty] { ProjectedProperty.all(of: self) }
}
