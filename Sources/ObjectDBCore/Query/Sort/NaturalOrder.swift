import Foundation

/// The order of text that people expect: "a2" before "a10", and "É" beside "E". It is the same in every locale.
///
/// Punctuation and symbols come first, then numbers by their value, then letters with no regard to case, accents or
/// width. Ties go to the text without accents, and then to that in lower case.
package enum NaturalOrder {
    private enum Code {
        static var endOfLevel: UInt8 { 1 }
        static var control: UInt8 { 2 }
        static var firstPunctuation: UInt8 { 3 }
        static var symbol: UInt8 { 0x3e }
        static var number: UInt8 { 0x3f }
    }

    /// The code of each ASCII character. Those of letters are their lower case.
    private static let codes: [UInt8] = {
        let punctuation = Array("\t\n\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$".utf8)
        return (UInt8(0)..<128).map { byte in
            guard (byte | 0x20) &- 0x61 >= 26 else { return byte | 0x20 }
            return punctuation.firstIndex(of: byte).map { Code.firstPunctuation + UInt8($0) } ?? Code.control
        }
    }()

    /// Letters that count as others with an accent, although Unicode does not take them apart.
    private static let spellings: [Unicode.Scalar: String] = [
        "æ": "ae", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "ł": "l", "ø": "o", "œ": "oe", "ß": "ss", "ς": "σ",
    ]

    /// Negative, zero or positive as `left` sorts before, with or after `right`.
    package static func compare(_ left: String, _ right: String) -> Int {
        Value.data(Data(key(of: left))).compare(.data(Data(key(of: right))))
    }

    /// Bytes that sort as the text does.
    package static func key(of text: String) -> [UInt8] {
        Value.string(text).withText(key(of:)) ?? []
    }

    static func key(of text: Bytes) -> [UInt8] {
        var key: [UInt8] = []
        visitKey(of: text) { byte in
            key.append(byte)
            return true
        }
        return key
    }

    /// Passes `visit` the bytes of the key, for as long as it returns true. ASCII text costs no allocation.
    @inline(__always)
    static func visitKey(of text: Bytes, _ visit: (UInt8) -> Bool) {
        guard !text.isASCII else { return visitKey(ofPlain: text, accents: [], visit) }
        let (plain, accents) = takeApart(String(decoding: text, as: UTF8.self))
        plain.withUnsafeBytes { visitKey(ofPlain: $0, accents: accents, visit) }
    }

    /// - Parameter text: Text as `takeApart` leaves it.
    @inline(__always)
    private static func visitKey(ofPlain text: Bytes, accents: [UInt8], _ visit: (UInt8) -> Bool) {
        func isDigit(_ index: Int) -> Bool { index < text.count && text[index] &- 0x30 < 10 }
        var index = 0
        while index < text.count {
            guard isDigit(index) else {
                let byte = text[index]
                index += 1
                guard byte != capitalMark else { continue }
                guard visit(byte < 0x80 ? codes[Int(byte)] : byte == symbolMark ? Code.symbol : byte) else { return }
                continue
            }
            while text[index] == 0x30, isDigit(index + 1) { index += 1 }
            let start = index
            while isDigit(index) { index += 1 }
            guard visit(Code.number), visit(UInt8(clamping: index - start)), text[start..<index].allSatisfy(visit)
            else { return }
        }
        guard visit(Code.endOfLevel), accents.allSatisfy(visit), visit(Code.endOfLevel) else { return }
        for place in text.indices where text[place] &- 0x41 < 26 || text[place] == capitalMark {
            guard visit(mark(at: place).0), visit(mark(at: place).1) else { return }
        }
    }

    /// These two bytes occur in no UTF-8. They stand before a capital and a symbol that are not ASCII.
    private static var capitalMark: UInt8 { 0xc0 }
    private static var symbolMark: UInt8 { 0xc1 }

    /// Says that there is an accent or a capital at a place. Of two texts, that with the earlier one sorts later.
    private static func mark(at place: Int) -> (UInt8, UInt8) {
        let code = 0xffff - min(place, 0xf000)
        return (UInt8(code >> 8), UInt8(code & 0xff))
    }

    /// The text without accents and variants, and those as the second level of its key.
    private static func takeApart(_ text: String) -> (plain: [UInt8], accents: [UInt8]) {
        var plain: [UInt8] = []
        var accents: [UInt8] = []
        var capitalCount = 0
        func note(_ accent: Unicode.Scalar) {
            let (high, low) = mark(at: plain.count - capitalCount)
            accents += [high, low] + accent.utf8
        }
        for scalar in text.decomposedStringWithCompatibilityMapping.unicodeScalars {
            let properties = scalar.properties
            if scalar.isASCII {
                plain.append(UInt8(scalar.value))
            } else if properties.generalCategory == .nonspacingMark, properties.isDiacritic || scalar.value < 0x370 {
                note(scalar)
            } else if properties.numericType == .decimal, let digit = properties.numericValue {
                plain.append(0x30 + UInt8(digit))
            } else if !properties.isAlphabetic {
                plain += [symbolMark] + scalar.utf8
            } else {
                let lower = properties.lowercaseMapping.unicodeScalars.first ?? scalar
                let isKatakana = (0x30a1...0x30f6).contains(lower.value)
                let spelling = isKatakana ? Unicode.Scalar(lower.value - 0x60).map(String.init) : spellings[lower]
                plain += (lower == scalar ? [] : [capitalMark]) + (spelling ?? String(lower)).utf8
                if lower != scalar { capitalCount += 1 }
                if spelling != nil { note(lower) }
            }
        }
        return (plain, accents)
    }
}
