import Foundation
import ObjectDBCore

extension String {
    /// The text without the white space around it.
    var trimmed: String {
        let isPadded = [unicodeScalars.first, unicodeScalars.last].contains {
            $0?.properties.isWhitespace == true
        }
        return isPadded ? trimmingCharacters(in: .whitespacesAndNewlines) : self
    }
}
