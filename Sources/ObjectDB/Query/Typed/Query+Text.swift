import Foundation
import ObjectDBCore

/// How a query compares text. With either option, composed and decomposed characters are alike.
public struct StringOptions: OptionSet, Sendable {
    /// Upper and lower case are alike, in all of Unicode.
    public static let caseInsensitive: StringOptions = StringOptions(rawValue: 1)
    /// Accents and other marks are ignored.
    public static let diacriticInsensitive: StringOptions = StringOptions(rawValue: 2)

    public let rawValue: Int8

    public init(rawValue: Int8) {
        self.rawValue = rawValue
    }

    var textOptions: TextOptions {
        [
            contains(.caseInsensitive) ? .caseInsensitive : [],
            contains(.diacriticInsensitive) ? .diacriticInsensitive : [],
        ]
    }
}

/// A type that queries can search inside.
public protocol _QueryBinary: _QueryOrdered {}

/// A type that queries can match against wildcards.
public protocol _QueryString: _QueryBinary {}

extension Data: _QueryBinary {}
extension String: _QueryString {}
extension Optional: _QueryBinary where Wrapped: _QueryBinary {}
extension Optional: _QueryString where Wrapped: _QueryString {}

extension Query where T: _Persistable, T.PersistedType: _QueryBinary {
    /// Whether `value` occurs anywhere in the property.
    public func contains(_ value: T, options: StringOptions = []) -> Query<Bool> {
        compared(.contains, to: value, options: options)
    }

    /// Whether the value of another property occurs anywhere in this one.
    public func contains<U: _Persistable>(_ column: Query<U>, options: StringOptions = []) -> Query<Bool>
    where U.PersistedType: _QueryBinary {
        compared(.contains, with: column.term, options: options)
    }

    /// Whether the property starts with `value`.
    public func starts(with value: T, options: StringOptions = []) -> Query<Bool> {
        compared(.beginsWith, to: value, options: options)
    }

    /// Whether the property starts with the value of another.
    public func starts<U: _Persistable>(with column: Query<U>, options: StringOptions = []) -> Query<Bool>
    where U.PersistedType: _QueryBinary {
        compared(.beginsWith, with: column.term, options: options)
    }

    /// Whether the property ends with `value`.
    public func ends(with value: T, options: StringOptions = []) -> Query<Bool> {
        compared(.endsWith, to: value, options: options)
    }

    /// Whether the property ends with the value of another.
    public func ends<U: _Persistable>(with column: Query<U>, options: StringOptions = []) -> Query<Bool>
    where U.PersistedType: _QueryBinary {
        compared(.endsWith, with: column.term, options: options)
    }

    /// Whether the property equals `value`, perhaps without regard to case or accents.
    public func equals(_ value: T, options: StringOptions = []) -> Query<Bool> {
        compared(.equal, to: value, options: options)
    }

    /// Whether the property equals another, with options.
    public func equals<U: _Persistable>(_ column: Query<U>, options: StringOptions = []) -> Query<Bool>
    where U.PersistedType: _QueryBinary {
        compared(.equal, with: column.term, options: options)
    }

    /// Whether the property differs from `value`, perhaps without regard to case or accents.
    public func notEquals(_ value: T, options: StringOptions = []) -> Query<Bool> {
        compared(.notEqual, to: value, options: options)
    }

    /// Whether the property differs from another, with options.
    public func notEquals<U: _Persistable>(_ column: Query<U>, options: StringOptions = []) -> Query<Bool>
    where U.PersistedType: _QueryBinary {
        compared(.notEqual, with: column.term, options: options)
    }
}

extension Query where T: _Persistable, T.PersistedType: _QueryString {
    /// Whether the string matches a full-text search, as in ``RealmCollection/search(_:for:)``. It does not rank.
    public func matches(search text: String) -> Query<Bool> { compared(.search, to: text) }

    /// Whether the whole string fits a pattern in which `*` stands for any characters and `?` for one.
    public func like(_ value: T, caseInsensitive: Bool = false) -> Query<Bool> {
        compared(.like, to: value, options: caseInsensitive ? .caseInsensitive : [])
    }

    /// Whether the whole string fits the pattern in another property, where `*` and `?` are wildcards.
    public func like<U: _Persistable>(_ column: Query<U>, caseInsensitive: Bool = false) -> Query<Bool>
    where U.PersistedType: _QueryString {
        compared(.like, with: column.term, options: caseInsensitive ? .caseInsensitive : [])
    }
}
