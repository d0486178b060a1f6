/// What a column holds.
package struct ColumnType: Hashable, Codable, Sendable {
    package enum Shape: String, Codable, Sendable {
        case single, list, set, map
    }

    package enum Format: String, Codable, Sendable {
        /// Strings that hold a `Codable` value, with sorted keys.
        case json = "JSON"
        /// Decimals that hold an unsigned 64-bit integer, and so compare, sort and print as that number.
        case unsigned = "UInt64"
    }

    package var value: ValueType
    /// Whether the value, or an element of the collection, may be null.
    package var isOptional: Bool
    package var shape: Shape
    /// The name of the table that a link points into.
    package var target: String?
    /// What the values stand for, where that is more than their type says.
    package var format: Format?

    package init(_ value: ValueType, isOptional: Bool = false, shape: Shape = .single, target: String? = nil) {
        self.value = value
        self.isOptional = isOptional
        self.shape = shape
        self.target = target
    }

    package var isCollection: Bool { shape != .single }

    package var canHoldLinks: Bool { value == .link || value == .any }

    /// Whether a value is a single cell that leads nowhere.
    package var isPlain: Bool { shape == .single && !canHoldLinks }
}

extension ColumnType: CustomStringConvertible {
    /// The type much as a model would spell it.
    package var description: String {
        let element = (target ?? format?.rawValue ?? value.description) + (isOptional && value != .any ? "?" : "")
        return switch shape {
        case .single: element
        case .list: "List<\(element)>"
        case .set: "Set<\(element)>"
        case .map: "Map<String, \(element)>"
        }
    }
}

extension ValueType: CustomStringConvertible {
    package var description: String {
        switch self {
        case .uuid: "UUID"
        case .link: "Object"
        default: rawValue.prefix(1).uppercased() + rawValue.dropFirst()
        }
    }
}

/// What deleting an object does to the objects that one of its properties links to.
package enum DeleteRule: String, Codable, Sendable {
    /// They stay.
    case nullify
    /// They are deleted too.
    case cascade
    /// The write fails unless they are gone by its commit.
    case deny
}

package enum IndexKind: String, Codable, Sendable {
    case plain
    /// No two rows may be equal at a commit. A row with a null in any of the columns is exempt.
    case unique
    /// No two rows may ever be equal, and null is a value like any other.
    case primaryKey
    /// It has the words of one column of strings, and does not order the rows.
    case text

    package var isUnique: Bool { self == .unique || self == .primaryKey }
}
