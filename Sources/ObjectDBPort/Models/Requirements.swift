import SwiftSyntax

/// The properties that a class's `@objc` protocols ask for. Swift shows those to Objective-C, so Realm stored them.
struct Requirements {
    /// Protocols that are Swift's own, or that ask for no property which could be stored.
    private static let harmless: Set<String> = Models.baseClasses.union([
        "AnyObject", "Codable", "Comparable", "CustomDebugStringConvertible", "CustomStringConvertible", "Decodable",
        "Encodable", "Equatable", "Error", "Hashable", "Identifiable", "Mappable", "NSCoding", "NSCopying",
        "NSMutableCopying", "NSObjectProtocol", "NSSecureCoding", "ObjectKeyIdentifiable", "ObservableObject",
        "Sendable", "StaticMappable", "ThreadConfined",
    ])
    private static let ofFrameworks: [String: Set<String>] = ["MKAnnotation": ["title", "subtitle"]]

    private(set) var names: Set<String> = []
    /// A protocol from outside the sources, which may be `@objc` and ask for any property.
    let unknownProtocol: String?

    init(of type: TypeDeclaration, in project: Project) {
        let supertypes = project.supertypes(of: type, throughSuperclasses: true)
        for declared in supertypes.declared {
            guard let node = declared.source.node.as(ProtocolDeclSyntax.self),
                node.attributes.description.contains("@objc")
            else { continue }
            let variables = node.members.filter { $0.is(VariableDeclSyntax.self) && $0.modifier(.static) == nil }
            names.formUnion(variables.flatMap(\.declaredNames))
        }
        names.formUnion(supertypes.foreign.flatMap { Self.ofFrameworks[$0] ?? [] })
        let unknown = supertypes.foreign.subtracting(Self.harmless).subtracting(Self.ofFrameworks.keys).sorted()
        unknownProtocol = unknown.first(where: \.hasObjectiveCPrefix) ?? unknown.first
    }
}

extension String {
    /// Whether a type's name begins as those from Objective-C do, like `MKAnnotation`.
    var hasObjectiveCPrefix: Bool { contains(/^[A-Z]{3,4}[a-z]/) }
}
