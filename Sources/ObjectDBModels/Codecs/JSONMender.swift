import ObjectDBCore

/// Makes JSON that an earlier form of a type wrote readable by the type as it is now, where that loses nothing.
///
/// It goes by the decoder's own complaints, so it needs to know nothing about the type.
struct JSONMender {
    private typealias Path = [any CodingKey]

    private let type: any Decodable.Type
    /// Makes the JSON of the property's default.
    private let makeDefault: () -> String?

    init(for type: any Decodable.Type, default makeDefault: @escaping () -> String?) {
        self.type = type
        self.makeDefault = makeDefault
    }

    /// - Returns: Nil if the whole value is an unknown case of an enum.
    /// - Throws: The decoder's error, if it cannot be answered.
    func mend(_ text: String) throws -> String? {
        var text = Array(text.utf8)
        var nulled: (path: String, cause: DecodingError)?
        var isWrapped = false
        lazy var defaults = [makeDefault(), makeDefault()].map { Array(($0 ?? "null").utf8) }
        while true {
            do {
                try type.check(String(decoding: text, as: UTF8.self))
                return String(decoding: text, as: UTF8.self)
            } catch let error as DecodingError {
                let path = error.path
                // If null will not do either, the enum there was not optional.
                if let nulled, Self.name(of: path) == nulled.path { throw nulled.cause }
                guard !error.isAboutSyntax, let range = Self.range(of: path[...], in: text) else { throw error }
                if case .keyNotFound(let key, _) = error {
                    // A default that differs from one object to the next would differ from one read to the next.
                    let values = defaults.map { text in Self.range(of: (path + [key])[...], in: text).map { text[$0] } }
                    // An element of a default array is an example, and says nothing about others.
                    guard !path.contains(where: { $0.intValue != nil }), let value = values[0], values[1] == value,
                        text[range.lowerBound] == UInt8(ascii: "{"),
                        Self.range(of: (path + [key])[...], in: text) == nil
                    else { throw error }
                    let isEmpty = Self.members(at: range.lowerBound, in: text).isEmpty
                    let member =
                        Array(try StoredJSON.encode(key.stringValue).utf8) + ":".utf8 + value
                        + (isEmpty ? "" : ",").utf8
                    text.insert(contentsOf: member, at: range.lowerBound + 1)
                } else if error.isAboutUnknownCase, Self.mayBeCase(range, in: text) {
                    guard !path.isEmpty else { return nil }
                    text.replaceSubrange(range, with: "null".utf8)
                    nulled = (Self.name(of: path), error)
                } else if error.wantsArray, path.isEmpty, !isWrapped {
                    (text, isWrapped) = ("[".utf8 + text + "]".utf8, true)
                } else {
                    throw error
                }
            }
        }
    }

    /// Whether a value is a raw value, or an object with one key for a case and an object for its payload.
    private static func mayBeCase(_ range: Range<Int>, in text: [UInt8]) -> Bool {
        guard text[range.lowerBound] == UInt8(ascii: "{") else { return !text[range].elementsEqual("null".utf8) }
        let parts = members(at: range.lowerBound, in: text)
        return parts.count == 2 && text[parts[1].lowerBound] == UInt8(ascii: "{")
    }

    private static func name(of path: Path) -> String { path.map(\.stringValue).joined(separator: "/") }

    // MARK: Finding values in valid JSON

    private static func range(of path: Path.SubSequence, in text: [UInt8]) -> Range<Int>? {
        var found: Range<Int>? = text.firstIndex { $0 > 0x20 }.map { $0..<end(ofValueAt: $0, in: text) }
        for key in path {
            guard let start = found?.lowerBound else { break }
            let parts = members(at: start, in: text)
            if text[start] == UInt8(ascii: "[") {
                found = key.intValue.flatMap { parts.indices.contains($0) ? parts[$0] : nil }
            } else {
                found = stride(from: 0, to: parts.count - 1, by: 2).first { place in
                    let name = String(decoding: text[parts[place]], as: UTF8.self)
                    return (try? StoredJSON.decode(String.self, from: name)) == key.stringValue
                }
                .map { parts[$0 + 1] }
            }
        }
        return found
    }

    /// The elements of an array, or the keys and values of an object in turn. Anything else has none.
    private static func members(at start: Int, in text: [UInt8]) -> [Range<Int>] {
        guard "[{".utf8.contains(text[start]) else { return [] }
        var parts: [Range<Int>] = []
        var next = start + 1
        while next < text.count, !"]}".utf8.contains(text[next]) {
            let isSeparator = text[next] <= 0x20 || ",:".utf8.contains(text[next])
            if !isSeparator { parts.append(next..<end(ofValueAt: next, in: text)) }
            next = isSeparator ? next + 1 : parts[parts.count - 1].upperBound
        }
        return parts
    }

    private static func end(ofValueAt start: Int, in text: [UInt8]) -> Int {
        var (next, depth, isInString) = (start, 0, false)
        while next < text.count {
            let byte = text[next]
            if isInString {
                if byte == UInt8(ascii: "\\") { next += 1 }
                isInString = byte != UInt8(ascii: "\"")
            } else if depth == 0, next > start, byte <= 0x20 || ",:]}".utf8.contains(byte) {
                break
            } else {
                isInString = byte == UInt8(ascii: "\"")
                depth += "[{".utf8.contains(byte) ? 1 : "]}".utf8.contains(byte) ? -1 : 0
            }
            next += 1
        }
        return min(next, text.count)
    }
}

extension Decodable {
    fileprivate static func check(_ text: String) throws {
        _ = try StoredJSON.decode(self, from: text)
    }
}

extension DecodingError {
    private var context: Context? {
        switch self {
        case .typeMismatch(_, let context), .valueNotFound(_, let context), .keyNotFound(_, let context),
            .dataCorrupted(let context):
            context
        @unknown default: nil
        }
    }

    fileprivate var path: [any CodingKey] { context?.codingPath ?? [] }

    fileprivate var isAboutSyntax: Bool { context?.underlyingError != nil }

    /// The standard library and the compiler's own decoders have one way each to say so.
    fileprivate var isAboutUnknownCase: Bool {
        ["Cannot initialize ", "Invalid number of keys found"].contains {
            context?.debugDescription.hasPrefix($0) == true
        }
    }

    fileprivate var wantsArray: Bool {
        if case .typeMismatch(let wanted, _) = self { wanted == [Any].self } else { false }
    }
}
