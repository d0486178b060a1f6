import Foundation

/// The words of one text, folded as `[cd]` folds. It defines what a search finds: indexes and scans both go by it.
///
/// A word is a run of letters and digits. In a script that leaves no spaces, each character makes a word together with
/// the next, and the last one of a run stands alone. Loading ASCII text costs no allocation, once the list has grown.
final class WordList {
    /// Stands for these rules and the toolchain's Unicode tables. Raise the first byte whenever the rules change.
    static let version: [UInt8] = {
        // There is no call that tells the version, but each has added to the ideographs' descriptions or to the emoji.
        let ages = [0x2ff0...0x2fff, 0x1f000...0x1ffff].joined().compactMap { Unicode.Scalar($0)?.properties.age }
        let newest = ages.max(by: <) ?? (0, 0)
        return [1, UInt8(clamping: newest.major), UInt8(clamping: newest.minor)]
    }()

    /// Only this many bytes of a word count.
    private static var lengthLimit: Int { 128 }

    /// How many characters of a script without spaces the last word ends a run of.
    private(set) var trailingRunLength: Int = 0
    /// The words, each followed by a zero.
    private var heap: ByteBuffer = ByteBuffer()
    private var ends: [Int] = []

    var count: Int { ends.count }

    /// A word, valid until the next load.
    @inline(__always)
    subscript(index: Int) -> Bytes { heap.bytes[range: start(of: index)..<ends[index] - 1] }

    /// A word with a zero after it, so that no other begins with the same bytes.
    @inline(__always)
    func terminated(at index: Int) -> Bytes { heap.bytes[range: start(of: index)..<ends[index]] }

    /// Replaces the words with those of `text`.
    func load(_ text: Bytes) {
        heap.truncate()
        ends.removeAll(keepingCapacity: true)
        trailingRunLength = 0
        var start = 0
        while start < text.count {
            var end = start
            var bits: UInt8 = 0
            while end < text.count, text[end] >= 0x80 || Self.isAlphanumeric(text[end]) {
                bits |= text[end]
                end &+= 1
            }
            if bits >= 0x80 {
                appendWords(in: text[range: start..<end])
            } else if start < end {
                append(ascii: text[range: start..<end].first(Self.lengthLimit))
            }
            start = end &+ 1
        }
    }

    @inline(__always)
    private func start(of index: Int) -> Int { index == 0 ? 0 : ends[index - 1] }

    @inline(__always)
    private static func isAlphanumeric(_ byte: UInt8) -> Bool { (byte | 0x20) &- 0x61 < 26 || byte &- 0x30 < 10 }

    @inline(__always)
    private func append(ascii word: Bytes) {
        let copy = heap.extend(by: word.count + 1)
        // Digits have this bit already.
        for index in 0..<word.count { copy.storeBytes(of: word[index] | 0x20, toByteOffset: index, as: UInt8.self) }
        copy.storeBytes(of: 0, toByteOffset: word.count, as: UInt8.self)
        ends.append(heap.count)
        trailingRunLength = 0
    }

    private func append(folded word: Bytes, endingRunOf runLength: Int = 0) {
        guard !word.isEmpty else { return }
        heap.append(word.first(Self.lengthLimit))
        heap.append(byte: 0)
        ends.append(heap.count)
        trailingRunLength = runLength
    }

    // MARK: Beyond ASCII

    private func appendWords(in text: Bytes) {
        let folder = TextFolder(options: [.caseInsensitive, .diacriticInsensitive])
        let folded = Self.withSpacesBetweenWords(text).withUnsafeBytes(folder.folded)
        folded.withUnsafeBytes { folded in
            // Where the word, or the latest character of a run without spaces, begins.
            var start = 0
            var offset = 0
            var runLength = 0
            // The space ends the last word.
            for scalar in (String(decoding: folded, as: UTF8.self) + " ").unicodeScalars {
                let next = offset + scalar.utf8.count
                if Self.isWrittenWithoutSpaces(scalar) {
                    append(folded: folded[range: start..<(runLength > 0 ? next : offset)])
                    (start, runLength) = (offset, runLength + 1)
                } else if scalar == " " || runLength > 0 {
                    append(folded: folded[range: start..<offset], endingRunOf: runLength)
                    (start, runLength) = (scalar == " " ? next : offset, 0)
                }
                offset = next
            }
        }
    }

    /// The letters and digits in their ordinary width, with their marks, and a space for anything else that shows.
    private static func withSpacesBetweenWords(_ text: Bytes) -> [UInt8] {
        var kept: [UInt8] = []
        kept.reserveCapacity(text.count)
        func add(_ scalar: Unicode.Scalar) {
            let properties = scalar.properties
            switch properties.generalCategory {
            case .uppercaseLetter, .lowercaseLetter, .titlecaseLetter, .modifierLetter, .otherLetter, .decimalNumber,
                .letterNumber, .otherNumber:
                kept += scalar.utf8
            case _ where properties.isDefaultIgnorableCodePoint && scalar != "\u{200b}": break
            case .nonspacingMark, .spacingMark: if kept.last ?? 0x20 != 0x20 { kept += scalar.utf8 }
            default: kept.append(0x20)
            }
        }
        for scalar in String(decoding: text, as: UTF8.self).unicodeScalars {
            // Ligatures, presentation forms, and the full and half widths.
            guard (0xfb00...0xffef).contains(scalar.value) else {
                add(scalar)
                continue
            }
            for part in String(scalar).decomposedStringWithCompatibilityMapping.unicodeScalars { add(part) }
        }
        return kept
    }

    /// Korean has spaces, but none between a word and its endings.
    private static func isWrittenWithoutSpaces(_ scalar: Unicode.Scalar) -> Bool {
        switch scalar.value {
        // Thai and Lao, Burmese, Khmer, and Hangul.
        case 0x0e00...0x0eff, 0x1000...0x109f, 0x1780...0x17ff, 0xac00...0xd7af: true
        // Kana and ideographs.
        case 0x3005...0x30ff, 0x31f0...0x31ff, 0x3400...0x9fff, 0xf900...0xfaff, 0x20000...0x3ffff: true
        default: false
        }
    }
}
