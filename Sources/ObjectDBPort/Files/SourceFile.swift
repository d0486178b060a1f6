import Foundation
import SwiftParser
import SwiftParserDiagnostics
import SwiftSyntax

/// A parsed file, with the edits and findings that have been made for it.
final class SourceFile {
    private static let byteOrderMark: [UInt8] = [0xef, 0xbb, 0xbf]

    let path: String
    let tree: SourceFileSyntax
    /// Whether the file is UTF-8 and parses. If not, its tree is a best guess, and it is never changed.
    let isSound: Bool
    var edits: Edits
    private(set) var findings: [Finding] = []
    /// The modules that it imports, under any condition.
    let modules: Set<String>
    private let pathComponents: [String]
    private let contents: [UInt8]
    private var hasAddedImport: Bool = false

    init(path: String) throws {
        guard let data = FileManager.default.contents(atPath: path) else { throw FileError(cannot: "read", path) }
        self.path = path
        pathComponents = path.components(separatedBy: "/")
        contents = Array(data)
        let bytes = Array(contents.trimmingPrefix(Self.byteOrderMark))
        let isUTF16 = bytes.starts(with: [0xff, 0xfe]) || bytes.starts(with: [0xfe, 0xff])
        let text = (isUTF16 ? String(data: data, encoding: .utf16) : nil) ?? String(decoding: bytes, as: UTF8.self)
        tree = Parser.parse(source: text)
        edits = Edits(SourceText(Array(text.utf8)))
        modules = Set(tree.descendants(ImportDeclSyntax.self).compactMap { $0.path.first?.name.text })

        if !text.utf8.elementsEqual(bytes) || bytes.contains(0) {
            let offset = zip(text.utf8, bytes).prefix { $0 == $1 && $0 != 0 }.count
            let message = "The file is not UTF-8 text, and was left as it is. Save it as UTF-8."
            findings = [Finding(severity: .error, offset: offset, message: message)]
        } else if tree.hasError {
            let fault: (offset: Int, cause: String)? = ParseDiagnosticsGenerator.diagnostics(for: tree)
                .first { $0.diagMessage.severity == .error }.map { ($0.position.utf8Offset, $0.message) }
            let message = "The file does not parse, and was left as it is: \(fault?.cause ?? "syntax error")."
            findings = [Finding(severity: .error, offset: fault?.offset ?? 0, message: message)]
        }
        isSound = findings.isEmpty
    }

    /// How much of its path the file shares with another.
    func nearness(to other: SourceFile) -> Int {
        pathComponents.indices.first { pathComponents[$0] != other.pathComponents[$0] } ?? pathComponents.count
    }

    // MARK: Findings

    var listedFindings: [Finding] { findings.filter(\.isListed) }

    /// Notes a finding, once for each line.
    func note(
        _ severity: Finding.Severity, at node: some SyntaxProtocol, _ message: String, blocker: String? = nil,
        isListed: Bool = true
    ) {
        let finding = Finding(
            severity: severity, offset: edits.text.lineStart(at: node.range.lowerBound), message: message,
            blocker: blocker, isListed: isListed)
        if isSound, !findings.contains(finding) { findings.append(finding) }
    }

    /// The findings in the form that compilers use, with the line numbers of the file that is on the disk.
    func report(afterEdits: Bool) -> [String] {
        guard !listedFindings.isEmpty else { return [] }
        let edited = afterEdits && isSound ? edits.applied() : nil
        return listedFindings.sorted { $0.offset < $1.offset }.map { finding in
            let line = (edited?.text ?? edits.text).line(at: edited?.offset(of: finding.offset) ?? finding.offset)
            return "\(path.displayPath):\(line): \(finding.severity): \(finding.message)"
        }
    }

    // MARK: Changes

    /// Makes `Persisted` and its kin visible. A subclass of a model, or an enum, did not need the import before.
    func importRealmSwift() {
        let imports = tree.descendants(ImportDeclSyntax.self)
        let names = imports.filter { $0.importKindSpecifier == nil }.map(\.path.trimmedDescription)
        guard !hasAddedImport, !names.contains("RealmSwift"), !names.contains("ObjectDB") else { return }
        hasAddedImport = true
        let newline = edits.text.newline(at: 0)
        if let last = tree.statements.last(where: { $0.item.is(ImportDeclSyntax.self) }) {
            let end = last.endPosition.utf8Offset
            edits.insert(newline + "import RealmSwift" + (edits.text.endsLine(end) ? "" : newline), at: end)
        } else {
            // Above the first declaration's own comment, but below the file's header.
            let start = edits.text.paragraphStart(before: tree.statements)
            let line = edits.text.startsLine(start) ? start : edits.text.nextLineStart(at: start)
            edits.insert("import RealmSwift" + newline + newline, at: line)
        }
    }

    /// Nil if the file stays as it is.
    func change() throws -> FileChange? {
        guard isSound, !edits.isEmpty else { return nil }
        let bytes = edits.applied().text.bytes
        guard !Parser.parse(source: String(decoding: bytes, as: UTF8.self)).hasError else {
            throw FileError("The rewrite of '\(path.displayPath)' would not parse, so no file was changed.")
        }
        let mark = contents.starts(with: Self.byteOrderMark) ? Self.byteOrderMark : []
        return FileChange(path: path, old: contents, new: mark + bytes)
    }
}
