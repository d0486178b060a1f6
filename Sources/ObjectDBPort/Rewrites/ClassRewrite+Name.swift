import SwiftSyntax

extension ClassRewrite {
    /// On Apple's systems `@objc(Name)` is the name in the file, and what lets a nested or private class be a model.
    func rewriteName(_ attribute: AttributeSyntax, of node: ClassDeclSyntax) {
        let type = model.type
        let isFound = !type.isPrivate && node.enclosingGroup == nil
        guard let name = attribute.arguments?.trimmedDescription, name != type.name || !isFound else {
            return file.edits.remove(attribute)
        }
        let text = file.edits.text
        let range = attribute.range
        let newline = text.indentedNewline(at: range.lowerBound)
        let fenced = ["#if canImport(ObjectiveC)", attribute.trimmedDescription, "#endif"].joined(
            separator: newline)
        let isFirst = text.startsLine(range.lowerBound)
        let start = isFirst ? range.lowerBound : text.skippingSpaces(before: range.lowerBound)
        file.edits.replace(
            start..<text.skippingSpaces(from: range.upperBound),
            with: (isFirst ? "" : newline) + fenced + (text.endsLine(range.upperBound) ? "" : newline))
        if !isFound {
            type.source.note(
                .warning,
                "On Linux a nested or private class is in a Realm only if objectTypes lists it or a link leads to it.")
        }
        if name != type.name, !type.declares("className") { overrideClassName(of: node, with: name) }
    }

    private func overrideClassName(of node: ClassDeclSyntax, with name: String) {
        let text = file.edits.text
        // A subclass inherits the override, but not the name.
        let result =
            node.modifier(.final) == nil
            ? "self == \(node.name.text).self ? \"\(name)\" : super.className()" : "\"\(name)\""
        let access = node.modifier(.public, .open).map { $0.name.text + " " } ?? ""
        let first = node.memberBlock.members.range.lowerBound
        let isBlock = !node.memberBlock.members.isEmpty && text.startsLine(first)
        let inner =
            isBlock ? text.indentedNewline(at: first) : text.indentedNewline(at: node.name.range.lowerBound) + "    "
        let lines = [
            "#if !canImport(ObjectiveC)", "\(access)override class func className() -> String { \(result) }", "#endif",
        ]
        let end = node.memberBlock.leftBrace.endPosition.utf8Offset
        file.edits.replace(
            text.skippingSpaces(before: end)..<end,
            with: lines.map { inner + $0 }.joined() + (isBlock ? text.newline(at: first) : inner))
    }
}
