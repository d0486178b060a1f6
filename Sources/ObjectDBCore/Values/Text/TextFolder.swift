import Foundation

/// Rewrites text so that two strings have the same bytes exactly when they are equal under `[c]`, `[d]` or both.
///
/// The result is in composed form, so that under `[c]` alone "e" is not found inside an "é" of either form.
struct TextFolder {
    /// The folded form of each scalar up to the end of Cyrillic, or nil for marks, which depend on their neighbours.
    private typealias ScalarTable = [[UInt8]?]

    private static let caseTable: ScalarTable = table(for: .caseInsensitive)
    private static let diacriticTable: ScalarTable = table(for: .diacriticInsensitive)
    private static let fullTable: ScalarTable = table(for: [.caseInsensitive, .diacriticInsensitive])
    private static let ideographs: ClosedRange<UInt32> = 0x4E00...0x9FFF

    let options: TextOptions

    /// Calls `body` with the folded bytes. ASCII text costs no allocation.
    @inline(__always)
    func withFolded(_ text: Bytes, _ body: (Bytes) -> Bool) -> Bool {
        if options.isEmpty { return body(text) }
        guard text.isASCII else { return foldUnicode(text).withUnsafeBytes(body) }
        return withFoldedASCII(text, body)
    }

    /// Like ``withFolded(_:_:)``, but changes only ASCII letters, so every byte keeps its place.
    @inline(__always)
    func withFoldedASCII<Result>(_ text: Bytes, _ body: (Bytes) -> Result) -> Result {
        guard options.contains(.caseInsensitive) else { return body(text) }
        return withUnsafeTemporaryAllocation(byteCount: text.count, alignment: 1) { buffer in
            for index in 0..<text.count { buffer[index] = Self.lowercased(text[index]) }
            return body(Bytes(rebasing: buffer[..<text.count]))
        }
    }

    func folded(_ text: Bytes) -> [UInt8] {
        options.isEmpty || text.isASCII ? withFoldedASCII(text) { Array($0) } : foldUnicode(text)
    }

    @inline(__always)
    private static func lowercased(_ byte: UInt8) -> UInt8 {
        byte &- 0x41 < 26 ? byte | 0x20 : byte
    }

    private func foldUnicode(_ text: Bytes) -> [UInt8] {
        guard let string = String(validating: text, as: UTF8.self) else { return withFoldedASCII(text) { Array($0) } }
        let table =
            switch options {
            case .caseInsensitive: Self.caseTable
            case .diacriticInsensitive: Self.diacriticTable
            default: Self.fullTable
            }
        var bytes: [UInt8] = []
        bytes.reserveCapacity(text.count)
        for scalar in string.unicodeScalars {
            if scalar.value < table.count, let folded = table[Int(scalar.value)] {
                bytes += folded
            } else if Self.ideographs.contains(scalar.value) {
                bytes += scalar.utf8
            } else {
                return Array(normalized(string).utf8)
            }
        }
        return bytes
    }

    private static func table(for options: TextOptions) -> ScalarTable {
        (0..<UInt32(0x530)).map { code in
            guard let scalar = Unicode.Scalar(code),
                scalar.properties.generalCategory != .nonspacingMark
            else { return nil }
            return Array(TextFolder(options: options).normalized(String(scalar)).utf8)
        }
    }

    /// The definition of folding, of which the other paths are shortcuts. With no options it only composes.
    func normalized(_ string: String) -> String {
        var result = ""
        for scalar in string.decomposedStringWithCanonicalMapping.unicodeScalars {
            if options.contains(.diacriticInsensitive), Self.isDiacritic(scalar, after: result) { continue }
            // Going through capitals unites ß with ss and ς with σ, but would also put a dot on the Turkish ı.
            if options.contains(.caseInsensitive), scalar.properties.changesWhenCaseMapped, scalar != "ı" {
                result += scalar.properties.lowercaseMapping.uppercased().lowercased()
            } else {
                result.unicodeScalars.append(scalar)
            }
        }
        return result.precomposedStringWithCanonicalMapping
    }

    /// Whether `[d]` ignores a mark that follows `text`.
    ///
    /// Not every mark is a diacritic. Indic vowel signs and nuktas, and the voicing marks of kana, spell different
    /// words. As in Foundation, so does a mark that makes one letter with a base beyond Cyrillic, such as a hamza.
    private static func isDiacritic(_ mark: Unicode.Scalar, after text: String) -> Bool {
        let properties = mark.properties
        guard properties.generalCategory == .nonspacingMark, properties.isDiacritic || mark.value < 0x370 else {
            return false
        }
        guard let base = text.unicodeScalars.last, base.value >= 0x510 else { return true }
        if [.nukta, .kanaVoicing].contains(properties.canonicalCombiningClass) { return false }
        let letter = String(text.unicodeScalars.suffix(2)).precomposedStringWithCanonicalMapping
        let marked = (letter + String(mark)).precomposedStringWithCanonicalMapping
        return marked.unicodeScalars.count > letter.unicodeScalars.count
    }
}
