import SwiftSyntax

/// What a stored property of an old model is declared as under `@Persisted`.
struct Conversion {
    struct Failure: Error {
        let reason: String
    }

    let property: Property
    /// What follows the name, if it changes: the type and any initial value.
    private(set) var signature: String?
    /// The expression for the link that backlinks follow.
    private(set) var originProperty: String?

    init(_ property: Property, among models: Models) throws(Failure) {
        self.property = property
        switch property.type.kind {
        case .collection: convertCollection()
        case .backlinks(let origin): try convertBacklinks(origin: origin, among: models)
        case .box(let type): try convertBox(of: type)
        case .bridged(let type): try convertBridged(to: type)
        default: break
        }
        // In `var a, b: Int`, each gets a declaration of its own.
        if signature == nil, property.binding.typeAnnotation == nil, let type = property.annotation {
            signature = ": \(type.trimmedDescription)"
        }
    }

    var isBox: Bool { if case .box = property.type.kind { true } else { false } }

    /// The initial value, if it is a call of an initializer of the property's own type.
    private var construction: FunctionCallExprSyntax? {
        guard let call = property.call, call.trailingClosure == nil else { return nil }
        let isOwn =
            call.callee == nil || property.annotation == nil
            || call.constructedType?.path?.last == (property.annotation?.wrapped ?? property.annotation)?.path?.last
        return isOwn ? call : nil
    }

    private mutating func convertCollection() {
        guard let call = construction, call.arguments.isEmpty else { return }
        let types = [property.annotation, call.constructedType].compactMap(\.self)
        signature = (types.first { !$0.genericArguments.isEmpty } ?? types.first).map { ": \($0.trimmedDescription)" }
    }

    private mutating func convertBacklinks(origin: String?, among models: Models) throws(Failure) {
        let type = construction?.argument("fromType")?.as(MemberAccessExprSyntax.self)
        guard let link = construction?.argument("property"),
            let origin = origin
                ?? (type?.declName.baseName.text == "self" ? type?.base?.trimmedDescription : nil)
        else {
            throw Failure(
                reason: "Declare '\(property.name)' as LinkingObjects(fromType: Owner.self, property: \"link\")")
        }
        let keyPath = link.as(MacroExpansionExprSyntax.self).flatMap { macro in
            models.string(forKeyPath: Located(macro, in: property.file)) ?? macro.arguments.first?.expression.lastName
        }
        originProperty = keyPath.map { "\"\($0)\"" } ?? link.trimmedDescription
        let isQualified = (property.annotation ?? construction?.constructedType)?.path?.first == "RealmSwift"
        signature = ": \(isQualified ? "RealmSwift." : "")LinkingObjects<\(origin)>"
    }

    private mutating func convertBox(of type: String?) throws(Failure) {
        guard let type: String, property.value == nil || construction != nil else {
            throw Failure(reason: "Declare '\(property.name)' in the plain form, such as RealmProperty<Int?>()")
        }
        let value = construction?.arguments.first?.expression
        signature = ": \(type)" + (value.map { $0.is(NilLiteralExprSyntax.self) ? "" : " = \($0.trimmed)" } ?? "")
    }

    private mutating func convertBridged(to type: String) throws(Failure) {
        let mark = property.annotation?.is(ImplicitlyUnwrappedOptionalTypeSyntax.self) == true ? "!" : "?"
        let annotation = property.annotation == nil ? "" : ": \(type)\(property.type.isOptional ? mark : "")"
        guard let value = property.value else {
            signature = annotation
            return
        }
        if value.is(NilLiteralExprSyntax.self) || value.is(StringLiteralExprSyntax.self) {
            signature = "\(annotation) = \(value.trimmed)"
        } else if let call = construction,
            call.arguments.allSatisfy({ $0.label?.text.hasPrefix("timeInterval") == true })
        {
            signature = "\(annotation) = \(type)(\(call.arguments.trimmed))"
        } else {
            throw Failure(reason: "@Persisted does not take NS\(type). Make '\(property.name)' a \(type)")
        }
    }
}
