import SwiftSyntax

/// The bytes of a file, and the layout of its lines. A line may end in LF, CR LF or CR.
struct SourceText {
    private static let lineFeed: UInt8 = 10
    private static let carriageReturn: UInt8 = 13

    let bytes: [UInt8]

    init(_ bytes: [UInt8]) {
        self.bytes = bytes
    }

    subscript(range: Range<Int>) -> String { String(decoding: bytes[range], as: UTF8.self) }

    /// Counts from 1.
    func line(at offset: Int) -> Int {
        1 + (0..<min(offset, bytes.count)).count { isLineBreak($0) && nextLineStart(at: $0) == $0 + 1 }
    }

    func lineStart(at offset: Int) -> Int { (0..<offset).last(where: isLineBreak).map { $0 + 1 } ?? 0 }

    /// Where the line's break is, or the end of the text.
    func lineEnd(at offset: Int) -> Int { (offset..<bytes.count).first(where: isLineBreak) ?? bytes.count }

    func nextLineStart(at offset: Int) -> Int {
        let end = lineEnd(at: offset)
        return min(bytes.count, end + (bytes[end...].starts(with: [Self.carriageReturn, Self.lineFeed]) ? 2 : 1))
    }

    /// The start of the line above the one that starts at `start`.
    func previousLineStart(before start: Int) -> Int? {
        guard start > 0 else { return nil }
        return lineStart(at: start - (bytes[..<start].suffix(2) == [Self.carriageReturn, Self.lineFeed] ? 2 : 1))
    }

    func skippingSpaces(from offset: Int) -> Int { (offset..<bytes.count).first { !isSpace($0) } ?? bytes.count }

    func skippingSpaces(before offset: Int) -> Int { (0..<offset).last { !isSpace($0) }.map { $0 + 1 } ?? 0 }

    func startsLine(_ offset: Int) -> Bool { skippingSpaces(before: offset) == lineStart(at: offset) }

    func endsLine(_ offset: Int) -> Bool { skippingSpaces(from: offset) == lineEnd(at: offset) }

    func isBlank(_ range: Range<Int>) -> Bool { range.allSatisfy { isSpace($0) || isLineBreak($0) } }

    func indentation(at offset: Int) -> String {
        let start = lineStart(at: offset)
        return self[start..<skippingSpaces(from: start)]
    }

    /// The break that this line has, or else the first line.
    func newline(at offset: Int) -> String {
        [offset, 0].map { self[lineEnd(at: $0)..<nextLineStart(at: $0)] }.first { !$0.isEmpty } ?? "\n"
    }

    /// What starts a new line that is indented like this one.
    func indentedNewline(at offset: Int) -> String { newline(at: offset) + indentation(at: offset) }

    /// Where the node starts, with the comments that no blank line parts from it.
    func paragraphStart(before node: some SyntaxProtocol) -> Int {
        var start = node.range.lowerBound
        for piece in node.leadingTrivia.reversed() {
            switch piece {
            case .newlines(2...), .carriageReturns(2...), .carriageReturnLineFeeds(2...): return start
            default: start -= piece.sourceLength.utf8Length
            }
        }
        return start
    }

    private func isSpace(_ offset: Int) -> Bool { bytes[offset] == UInt8(ascii: " ") || bytes[offset] == 9 }

    private func isLineBreak(_ offset: Int) -> Bool {
        bytes[offset] == Self.lineFeed || bytes[offset] == Self.carriageReturn
    }
}
