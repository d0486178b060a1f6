import SwiftSyntax

/// Changes to ranges of a file's bytes. All other bytes stay as they are, and no comment is ever dropped.
struct Edits {
    fileprivate struct Edit {
        let range: Range<Int>
        let text: String
    }

    struct Outcome {
        let text: SourceText
        fileprivate let edits: [Edit]

        /// Where an offset in the old text has moved to.
        func offset(of old: Int) -> Int {
            edits.prefix { $0.range.lowerBound < old || $0.range.upperBound == old }.reduce(old) { offset, edit in
                offset + edit.text.utf8.count - (min(old, edit.range.upperBound) - edit.range.lowerBound)
            }
        }
    }

    let text: SourceText
    private var replacements: [Edit] = []
    /// These take the white space that they leave over with them.
    private var removals: [Range<Int>] = []

    init(_ text: SourceText) {
        self.text = text
    }

    var isEmpty: Bool { replacements.isEmpty && removals.isEmpty }

    /// Whether the start of the node is replaced or removed.
    func covers(_ node: some SyntaxProtocol) -> Bool {
        let start = node.range.lowerBound
        return replacements.contains { $0.range.contains(start) } || removals.contains { $0.contains(start) }
    }

    mutating func insert(_ new: String, at offset: Int) { replace(offset..<offset, with: new) }

    mutating func replace(_ range: Range<Int>, with new: String) { replacements.append(Edit(range: range, text: new)) }

    mutating func replace(_ node: some SyntaxProtocol, with new: String) { replace(node.range, of: node, with: new) }

    /// Replaces a part of a node. The comments in that part follow the new text.
    mutating func replace(_ range: Range<Int>, of node: some SyntaxProtocol, with new: String) {
        let newline = text.indentedNewline(at: range.lowerBound)
        var new = new
        var isInLineComment = false
        for comment in node.comments(in: range) {
            let needsSpace = !new.isEmpty || text.skippingSpaces(before: range.lowerBound) == range.lowerBound
            new += (isInLineComment ? newline : needsSpace ? " " : "") + comment
            isInLineComment = comment.hasPrefix("//")
        }
        replace(range, with: isInLineComment && !text.endsLine(range.upperBound) ? new + newline : new)
    }

    /// Removes a word or a declaration, and its line if nothing else is on it.
    mutating func remove(_ node: some SyntaxProtocol) {
        if node.comments(in: node.range).isEmpty { removals.append(node.range) } else { replace(node, with: "") }
    }

    func applied() -> Outcome {
        let all = replacements + mergedRemovals.map { Edit(range: widened($0), text: "") }
        var bytes: [UInt8] = []
        var done: [Edit] = []
        var cursor = 0
        for edit in all.sorted(by: { ($0.range.lowerBound, $0.range.count) < ($1.range.lowerBound, $1.range.count) }) {
            // Edits overlap only in the white space that a removal took along.
            let range = max(cursor, edit.range.lowerBound)..<max(cursor, edit.range.upperBound)
            bytes += text.bytes[cursor..<range.lowerBound]
            bytes += edit.text.utf8
            cursor = range.upperBound
            done.append(Edit(range: range, text: edit.text))
        }
        return Outcome(text: SourceText(bytes + text.bytes[cursor...]), edits: done)
    }

    private var mergedRemovals: [Range<Int>] {
        removals.sorted { $0.lowerBound < $1.lowerBound }.reduce(into: []) { merged, range in
            if let last = merged.last,
                text.isBlank(last.upperBound..<max(last.upperBound, range.lowerBound))
            {
                merged[merged.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
            } else {
                merged.append(range)
            }
        }
    }

    private func widened(_ range: Range<Int>) -> Range<Int> {
        let next = text.skippingSpaces(from: range.upperBound)
        guard text.endsLine(range.upperBound) else { return range.lowerBound..<next }
        guard text.startsLine(range.lowerBound) else { return text.skippingSpaces(before: range.lowerBound)..<next }

        // Whole lines go. So does a blank line that no longer parts anything.
        let start = text.lineStart(at: range.lowerBound)
        let end = text.nextLineStart(at: range.upperBound)
        guard let above = text.previousLineStart(before: start) else { return start..<end }
        let isBlankBelow = text.endsLine(end)
        if text.endsLine(above), isBlankBelow || text.bytes[text.skippingSpaces(from: end)] == UInt8(ascii: "}") {
            return above..<end
        }
        let opensBlock = text[above..<text.skippingSpaces(before: text.lineEnd(at: above))].hasSuffix("{")
        return start..<(opensBlock && isBlankBelow ? text.nextLineStart(at: end) : end)
    }
}
