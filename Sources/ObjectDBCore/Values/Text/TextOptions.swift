/// The differences that a comparison of text ignores.
package struct TextOptions: OptionSet, Hashable, Sendable {
    package static let caseInsensitive: TextOptions = TextOptions(rawValue: 1)
    package static let diacriticInsensitive: TextOptions = TextOptions(rawValue: 2)

    package let rawValue: UInt8

    package init(rawValue: UInt8) {
        self.rawValue = rawValue
    }
}
