import SwiftParser
import SwiftSyntax

/// Lists the places that reach a model's members by name or by reflection, and that will no longer find them.
///
/// They compile as before and fail when they run, on Apple's systems too, so no `#if` hides them from this search.
final class NameSearch: SyntaxVisitor {
    private static let keyValueMethods: Set<String> = [
        "value", "setValue", "dictionaryWithValues", "mutableArrayValue", "addObserver",
    ]
    private static let keyLabels: Set<String> = ["forKey", "forKeys", "forKeyPath"]

    private let file: SourceFile
    private let models: Models
    private let changed: ChangedMembers
    private let receivers: ReceiverReader
    private let concernsStorage: Bool

    init(file: SourceFile, models: Models, changed: ChangedMembers, scope: ReportScope) {
        self.file = file
        self.models = models
        self.changed = changed
        receivers = ReceiverReader(models: models, file: file)
        concernsStorage = scope.concernsStorage(file)
        super.init(viewMode: .sourceAccurate)
    }

    override func visitPost(_ node: FunctionCallExprSyntax) {
        guard let name = node.callee?.lastName, let first = node.arguments.first else { return }
        let key = node.arguments.first { Self.keyLabels.contains($0.label?.text ?? "") }?.expression
        switch (name, first.label?.text) {
        case _ where Self.keyValueMethods.contains(name):
            if let key { check(key, on: receivers.owner(of: node.calledExpression)) }
        case ("setValuesForKeys", nil):
            let entries = first.expression.as(DictionaryExprSyntax.self)?.content.as(DictionaryElementListSyntax.self)
            for key in entries?.map(\.key) ?? [first.expression] {
                check(key, on: receivers.owner(of: node.calledExpression))
            }
        case ("NSSortDescriptor", "key"), ("NSExpression", "forKeyPath"): checkLiterals(in: first)
        case ("NSPredicate", "format"):
            checkLiterals(in: first)
            if first.description.contains("%K") { node.arguments.dropFirst().forEach(checkLiterals) }
        case ("Selector", nil), ("NSSelectorFromString", nil): checkLiterals(in: first)
        case ("observe", nil): checkKeyPath(first.expression, on: receivers.owner(of: node.calledExpression))
        case ("publisher", "for"): checkKeyPath(first.expression, on: receivers.owner(of: node.calledExpression))
        case ("NSSortDescriptor", "keyPath"): checkKeyPath(first.expression, on: .unknown)
        case ("Mirror", "reflecting"): checkReflection(of: first.expression)
        default: break
        }
    }

    override func visitPost(_ node: SubscriptCallExprSyntax) {
        guard !changed.hiddenProperties.isEmpty, node.arguments.count == 1, let key = node.arguments.first,
            key.label == nil
        else { return }
        let names = keys(in: key.expression)
        guard names?.contains(where: { changed.hiddenProperties[$0] != nil }) ?? true else { return }
        // Most subscripts are those of arrays and dictionaries.
        let receiver = receivers.receiver(node.calledExpression)
        if receiver.isModel || names != nil && concernsStorage { check(key.expression, on: receiver) }
    }

    override func visitPost(_ node: MacroExpansionExprSyntax) {
        guard let argument = node.arguments.first, let path = argument.expression.path, let name = path.last else {
            return
        }
        let root = path.count == 1 ? ["Self"] : [path[0]]
        guard let model = models.project.type(named: root, at: Located(node, in: file)).flatMap(models.model(for:))
        else { return }
        if node.macroName.text == "keyPath", !isInHook(node) {
            note(path, on: path.count > 2 ? .unknown : .model(model), at: node)
        } else if node.macroName.text == "selector", argument.label != nil {
            noteStored(name, on: .model(model), at: node)
        }
    }

    // MARK: Keys

    private func check(_ key: ExprSyntax, on receiver: Receiver) {
        if let names = keys(in: key) {
            for path in names.map(Self.words) {
                note(path, on: path.count > 1 && receiver.isModel ? .unknown : receiver, at: key)
            }
            return
        }
        guard concernsStorage || receiver.isModel else { return }
        let names = changed.hiddenProperties.filter { receiver.mayBe(oneOf: $0.value) }.keys.sorted()
        guard !names.isEmpty else { return }
        let examples =
            names.prefix(3).map { "'\($0)'" }.joined(separator: ", ") + (names.count > 3 ? " and others" : "")
        file.note(
            .warning, at: key,
            "Only a model's stored properties are found by name now, which leaves out \(examples). Check what this key can be."
        )
    }

    /// For what is applied to its objects elsewhere, and mostly to stored properties in a query.
    private func checkLiterals(in argument: LabeledExprSyntax) {
        let texts = keys(in: argument.expression) ?? argument.descendants(StringSegmentSyntax.self).map(\.content.text)
        // A name that some model stores is far more likely to mean that property.
        let names = texts.flatMap(Self.words).filter { name in !models.all.contains { $0.stores(name) } }
        note(names, on: .unknown, at: argument)
    }

    private func keys(in expression: ExprSyntax) -> [String]? {
        NameReader(models: models).names(in: Located(expression, in: file))
    }

    private static func words(in text: String) -> [String] {
        text.split { !$0.isLetter && !$0.isNumber && $0 != "_" }.map(String.init)
    }

    private func isInHook(_ node: some SyntaxProtocol) -> Bool {
        node.ancestors.contains { $0.as(FunctionDeclSyntax.self).flatMap { Hook.Kind(rawValue: $0.name.text) } != nil }
    }

    private func note(_ names: [String], on receiver: Receiver, at node: some SyntaxProtocol) {
        for name in names {
            let owners = (changed.hiddenProperties[name] ?? []) + (changed.hiddenMethods[name] ?? [])
            guard let owner = owners.first(where: { receiver.mayBe(oneOf: [$0]) }) else { continue }
            file.note(
                .warning, at: node,
                "'\(owner.type.name).\(name)' is not stored, so it can no longer be found by name, and looking for it "
                    + "traps. Use the member itself.")
        }
    }

    // MARK: Key paths and reflection

    /// Foundation turns such a key path into a string, which it can only for what is `@objc`.
    private func checkKeyPath(_ expression: ExprSyntax, on receiver: Receiver) {
        guard let keyPath = expression.as(KeyPathExprSyntax.self), let name = keyPath.lastPropertyName else { return }
        let root = keyPath.root.map { receivers.receiver(ofType: Located($0, in: file)) } ?? receiver
        let owner = keyPath.components.count == 1 ? root : .unknown
        note([name], on: owner, at: keyPath)
        noteStored(name, on: owner, at: keyPath)
    }

    private func noteStored(_ name: String, on receiver: Receiver, at node: some SyntaxProtocol) {
        guard let owner = changed.stored[name]?.first(where: { receiver.mayBe(oneOf: [$0]) }) else { return }
        file.note(
            .warning, at: node,
            "'\(owner.type.name).\(name)' is no longer @objc, which this needs on Apple's systems. Give its name as a string."
        )
    }

    private func checkReflection(of subject: ExprSyntax) {
        let receiver = receivers.receiver(subject)
        let converted = models.all.filter { $0.isConvertible && !$0.conversions.isEmpty }
        guard receiver.mayBe(oneOf: converted) else { return }
        file.note(
            .warning, at: subject,
            "A mirror of a model has wrappers now, under names such as '_name', in place of the values. Use "
                + "objectSchema and value(forKey:).")
    }
}
