import Foundation
import ObjectDBCore

/// Text as a stream of UTF-8 bytes that knows its line. A byte-order mark is dropped, and UTF-16 is converted.
package final class TextInput {
    package enum Encoding: String, CaseIterable {
        case utf8 = "utf-8"
        case windows1252 = "windows-1252"
    }

    private(set) var line: Int = 1
    private let source: () throws -> [UInt8]
    private var convert: ([UInt8]) throws -> [UInt8] = { $0 }
    private var buffer: [UInt8] = []
    private var position: Int = 0
    private var previous: UInt8 = 0
    private var isExhausted: Bool = false

    /// - Parameter source: Returns the next bytes, and none at the end.
    package init(encoding: Encoding = .utf8, source: @escaping () throws -> [UInt8]) throws {
        self.source = source
        let start = try preview(3)
        if start == [0xef, 0xbb, 0xbf] {
            position = 3
        } else if start.starts(with: [0xff, 0xfe]) || start.starts(with: [0xfe, 0xff]) {
            convert = Self.utf16Converter(isBigEndian: start[0] == 0xfe)
            buffer = try convert(Array(buffer.dropFirst(2)))
        } else if encoding == .windows1252 {
            convert = Self.fromWindows1252
            buffer = try convert(buffer)
        }
    }

    package convenience init(_ bytes: [UInt8]) throws {
        var rest: [UInt8]? = bytes
        try self.init { rest.take() ?? [] }
    }

    func peek() throws -> UInt8? {
        if position == buffer.count { try fill(1) }
        return position < buffer.count ? buffer[position] : nil
    }

    func next() throws -> UInt8? {
        guard let byte = try peek() else { return nil }
        if byte == .carriageReturn || (byte == .lineFeed && previous != .carriageReturn) { line += 1 }
        position += 1
        previous = byte
        return byte
    }

    /// Moves past the next byte if it is `character`.
    func skip(_ character: Unicode.Scalar) throws -> Bool {
        try peek() == UInt8(ascii: character) && next() != nil
    }

    /// The next `count` bytes, or all that are left, without moving past them.
    func preview(_ count: Int) throws -> [UInt8] {
        try fill(count)
        return Array(buffer[position...].prefix(count))
    }

    /// The first byte that is not white space, if one is near. It tells JSON from CSV.
    func firstVisibleByte() throws -> UInt8? { try preview(4096).first { $0 > 32 } }

    func string(from bytes: [UInt8]) throws -> String {
        if let string = String(validating: bytes, as: UTF8.self) { return string }
        throw fault("the text is not UTF-8. Save it as UTF-8, or pass --encoding windows-1252")
    }

    func fault(_ cause: String) -> DatabaseError { .input(line: line, cause) }

    private func fill(_ count: Int) throws {
        buffer.removeFirst(position)
        position = 0
        while buffer.count < count, !isExhausted {
            let block = try source()
            isExhausted = block.isEmpty
            buffer += try convert(block)
        }
    }

    private static func fromWindows1252(_ block: [UInt8]) throws -> [UInt8] {
        if let text = String(bytes: block, encoding: .windowsCP1252) { return Array(text.utf8) }
        throw DatabaseError(.invalidValue, "The text is not in Windows-1252.")
    }

    private static func utf16Converter(isBigEndian: Bool) -> ([UInt8]) throws -> [UInt8] {
        // A block may end within a unit, or between the two units of a character.
        var rest: [UInt8] = []
        return { block in
            rest += block
            var units = (0..<rest.count / 2).map { index in
                let unit = UInt16(rest[2 * index]) << 8 | UInt16(rest[2 * index + 1])
                return isBigEndian ? unit : unit.byteSwapped
            }
            if units.last.map(UTF16.isLeadSurrogate) == true { units.removeLast() }
            rest.removeFirst(2 * units.count)
            guard let text = String(validating: units, as: UTF16.self), !block.isEmpty || rest.isEmpty else {
                throw DatabaseError(.invalidValue, "The text begins as UTF-16, but is not valid UTF-16.")
            }
            return Array(text.utf8)
        }
    }
}

extension UInt8 {
    static let lineFeed: UInt8 = 10
    static let carriageReturn: UInt8 = 13
}

extension DatabaseError {
    /// A fault in text that is being imported.
    static func input(line: Int, field: String? = nil, _ cause: String) -> DatabaseError {
        let place = "Line \(line)" + (field.map { ", field \($0.quotedExcerpt)" } ?? "")
        return DatabaseError(.invalidValue, "\(place): \(cause)\(cause.hasSuffix(".") ? "" : ".")")
    }
}
