import SwiftSyntax

extension ClassRewrite {
    /// Lists where `@Persisted` stores the same as before, but the program may act otherwise.
    func warnOfNewBehaviour() {
        for conversion in model.conversions { warnOfNewBehaviour(of: conversion.property) }
        if isSynthesized(.encoding) {
            model.type.source.note(
                .warning,
                "On Apple's systems, the synthesized encoding of a managed object throws once it uses @Persisted. "
                    + "Write encode(to:) if the app encodes such objects.")
        }
    }

    private func warnOfNewBehaviour(of property: Property) {
        func warn(_ message: String) { property.note(.warning, "'\(property.name)' \(message)") }
        if !property.type.isContainer, !property.isDynamic {
            warn("had a column though it was not dynamic, so it is @Persisted now. Remove that if it was not meant.")
        }
        if property.declaration.modifier(.weak, .unowned) != nil {
            warn("is a strong reference now, so unmanaged objects that link to each other are not freed.")
        }
        if property.binding.accessorBlock != nil {
            warn("now runs its willSet and didSet on managed objects too. Check that they may.")
        }
        if case .bridged(let type) = property.type.kind { warn("is a \(type) now, not an NS\(type). Check its uses.") }
        if wasIndexed(property), !property.type.isIndexable {
            warn("has lost its index, since @Persisted cannot index its type. Queries on it will scan.")
        }
        if !property.type.isContainer, property.mayBeOptional, isSynthesized(.encoding, for: property) {
            warn("is encoded as null when it is nil, and used to be left out. Write encode(to:) if that matters.")
        }
        if property.isConstant, property.value != nil, isSynthesized(.decoding, for: property) {
            warn("was a constant, which Decodable skips, and is decoded now. Leave it out of CodingKeys to skip it.")
        }
    }

    /// Whether the compiler writes the class's coding in this direction, and it covers the property if one is given.
    private func isSynthesized(_ coding: Coding, for property: Property? = nil) -> Bool {
        let protocols = models.project.supertypes(of: model.type, throughSuperclasses: false).foreign
        let keys = model.type.group.flatMap {
            models.project.type(named: ["CodingKeys"], at: model.type.source.with($0.memberBlock.members))
        }
        // A class with keys and neither protocol has them through one from outside the sources.
        let conforms =
            !protocols.isDisjoint(with: ["Codable", coding.protocolName])
            || protocols.isDisjoint(with: ["Encodable", "Decodable"]) && keys != nil
                && model.requirements.unknownProtocol != nil
        guard conforms, !model.type.members.contains(where: { coding.isWritten(by: $0.node) }) else { return false }
        return property.flatMap { property in keys?.cases.contains { $0.name.name == property.name } } ?? true
    }
}

private enum Coding {
    case encoding, decoding

    var protocolName: String { self == .encoding ? "Encodable" : "Decodable" }

    func isWritten(by member: DeclSyntax) -> Bool {
        guard let parameters = member.signature?.parameterClause.parameters, parameters.count == 1,
            let only = parameters.first
        else { return false }
        return switch self {
        case .encoding: member.declaredNames == ["encode"] && only.type.words.contains("Encoder")
        case .decoding: member.is(InitializerDeclSyntax.self) && only.type.words.contains("Decoder")
        }
    }
}

extension Property {
    fileprivate var mayBeOptional: Bool {
        if case .unknown = type.kind, annotation == nil { true } else { type.isOptional }
    }
}
