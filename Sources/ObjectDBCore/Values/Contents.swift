/// Everything that one property of one object holds, apart from any column. It is how a migration moves it.
package enum Contents: Sendable {
    /// The key is a string. As a value it is compared by its bytes, as a map's keys are.
    package typealias Entry = (key: Value, contents: Contents)

    case value(Value)
    /// A list or a set.
    case elements([Contents])
    /// A map, or the properties of an object that is yet to be made, by the names that the program uses.
    case entries([Entry])

    var isEmpty: Bool {
        switch self {
        case .value(let value): value.isNull
        case .elements(let elements): elements.isEmpty
        case .entries(let entries): entries.isEmpty
        }
    }
}

extension Contents: CustomStringConvertible {
    package var description: String {
        switch self {
        case .value(let value): value.description
        case .elements(let elements): Self.abridged(elements.prefix(6).map(\.description))
        case .entries(let entries): Self.abridged(entries.prefix(6).map { "\($0.key): \($0.contents)" })
        }
    }

    private static func abridged(_ parts: [String]) -> String {
        "[\(parts.prefix(5).joined(separator: ", "))\(parts.count > 5 ? ", …" : "")]"
    }
}
