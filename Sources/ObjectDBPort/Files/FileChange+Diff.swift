extension FileChange {
    private struct Row {
        let mark: Unicode.Scalar
        let line: ArraySlice<UInt8>
        /// How many lines of each file come before it.
        let before: (old: Int, new: Int)
    }

    private static let context: Int = 3

    /// The change as `git apply` and `patch -p1` take it.
    var unifiedDiff: [UInt8] {
        let rows = self.rows
        var hunks: [Range<Int>] = []
        for index in rows.indices where rows[index].mark != " " {
            let hunk = (index - Self.context..<index + Self.context + 1).clamped(to: rows.indices)
            let joins = hunks.last.map { $0.upperBound >= hunk.lowerBound } ?? false
            hunks.append(joins ? hunks.removeLast().lowerBound..<hunk.upperBound : hunk)
        }

        var diff = Array("--- \(label("a"))\n+++ \(label("b"))\n".utf8)
        for hunk in hunks {
            let before = rows[hunk.lowerBound].before
            let old = Self.span(after: before.old, count: rows[hunk].count { $0.mark != "+" })
            let new = Self.span(after: before.new, count: rows[hunk].count { $0.mark != "-" })
            diff += "@@ -\(old) +\(new) @@\n".utf8
            for row in rows[hunk] {
                diff += [UInt8(ascii: row.mark)] + row.line
                if row.line.last != UInt8(ascii: "\n") { diff += "\n\\ No newline at end of file\n".utf8 }
            }
        }
        return diff
    }

    private var rows: [Row] {
        let old = Self.lines(of: old)
        let new = Self.lines(of: new)
        var removed: Set<Int> = []
        var inserted: Set<Int> = []
        for change in new.difference(from: old) {
            switch change {
            case .remove(let offset, _, _): removed.insert(offset)
            case .insert(let offset, _, _): inserted.insert(offset)
            }
        }
        var rows: [Row] = []
        var next: (old: Int, new: Int) = (0, 0)
        while next.old < old.count || next.new < new.count {
            let mark: Unicode.Scalar = removed.contains(next.old) ? "-" : inserted.contains(next.new) ? "+" : " "
            rows.append(Row(mark: mark, line: mark == "+" ? new[next.new] : old[next.old], before: next))
            next = (next.old + (mark == "+" ? 0 : 1), next.new + (mark == "-" ? 0 : 1))
        }
        return rows
    }

    /// The file's name, quoted where it has a character that would end it.
    private func label(_ side: String) -> String {
        let name = side + "/" + path.displayPath.trimmingPrefix("/")
        let escaped = name.unicodeScalars.map { scalar in
            guard scalar.value < 32 || scalar == "\"" || scalar == "\\" else { return String(scalar) }
            return "\\" + ("00" + String(scalar.value, radix: 8)).suffix(3)
        }.joined()
        return escaped != name ? "\"\(escaped)\"" : name.contains(" ") ? name + "\t" : name
    }

    private static func span(after lines: Int, count: Int) -> String { "\(lines + min(count, 1)),\(count)" }

    /// Each keeps its line feed, which is the only break that a diff knows.
    private static func lines(of bytes: [UInt8]) -> [ArraySlice<UInt8>] {
        bytes.split(separator: UInt8(ascii: "\n"), omittingEmptySubsequences: false)
            .map { bytes[$0.startIndex..<min($0.endIndex + 1, bytes.count)] }.filter { !$0.isEmpty }
    }
}
