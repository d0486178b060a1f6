import SwiftSyntax

extension ClassRewrite {
    /// Lists where `@Persisted` stores the same as before, but the program may act otherwise.
    func warnOfNewBehaviour() {
        for conversion in model.conversions { warnOfNewBehaviour(of: conversion.property) }
        if model.type.inherits("Codable", "Encodable"), !hasMember(taking: "Encoder") {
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
        if property.isConstant, property.value != nil, isDecodedBySynthesis(property.name) {
            warn("was a constant, which Decodable skips, and is decoded now. Leave it out of CodingKeys to skip it.")
        }
    }

    private func isDecodedBySynthesis(_ name: String) -> Bool {
        guard model.type.inherits("Codable", "Decodable"), !hasMember(taking: "Decoder") else { return false }
        let keys = model.type.group.flatMap {
            models.project.type(named: ["CodingKeys"], at: model.type.source.with($0.memberBlock.members))
        }
        return keys?.cases.contains { $0.name.name == name } ?? true
    }

    private func hasMember(taking type: String) -> Bool {
        model.type.members.contains { $0.node.signature?.words.contains(type) == true }
    }
}
