import SwiftSyntax

extension StringLiteralExprSyntax {
    enum SideFileSign {
        case certain
        /// It would be one in code that deals with a Realm.
        case likely
    }

    private static let sideFileExtensions: Set<String> = ["lock", "note", "management"]

    /// Whether the text names one of the files that Realm keeps beside a database. Nil if nothing suggests so.
    var signOfSideFile: SideFileSign? {
        guard let end = segments.last?.as(StringSegmentSyntax.self)?.content.text,
            let suffix = Self.sideFileExtensions.first(where: end.hasSuffix)
        else { return nil }
        let stem = end.dropLast(suffix.count)
        if stem == "realm." || stem.hasSuffix(".realm.") { return .certain }
        // Anything else before the point, as in "owner.note", is more likely a key path.
        return stem == "." || stem.isEmpty && isUsedAsExtension ? .likely : nil
    }

    private var isUsedAsExtension: Bool {
        if let array = parent?.parent?.as(ArrayElementListSyntax.self) {
            let texts = array.compactMap { $0.expression.as(StringLiteralExprSyntax.self)?.segments.description }
            return Self.sideFileExtensions.intersection(texts).count > 1
        }
        let use = parent?.is(LabeledExprSyntax.self) == true ? parent?.parent?.parent : parent
        return use?.words.contains { $0.lowercased().hasSuffix("pathextension") } ?? false
    }
}
