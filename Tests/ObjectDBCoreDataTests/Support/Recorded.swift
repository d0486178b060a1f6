import Foundation

/// An entity or a property, as Core Data archives it in a store.
final class Recorded: NSObject, NSCoding {
    private var members: [String: Any]

    init(_ members: [String: Any?]) {
        self.members = members.compactMapValues { $0 }
    }

    required init?(coder: NSCoder) { nil }

    func encode(with coder: NSCoder) {
        for (key, value) in members.sorted(by: { $0.key < $1.key }) {
            if let number = value as? Int, type(of: value) == Int.self {
                coder.encode(number, forKey: key)
            } else if let flag = value as? Bool {
                if flag { coder.encode(flag, forKey: key) }
            } else {
                coder.encode(value, forKey: key)
            }
        }
    }

    static func entity(
        _ name: String, under parent: Recorded? = nil, unique: [[String]] = [], className: String? = nil,
        _ own: [Recorded]
    )
        -> Recorded
    {
        var properties = parent?.members["NSProperties"] as? [String: Recorded] ?? [:]
        for property in own { properties[property.members["NSPropertyName"] as? String ?? ""] = property }
        return Recorded([
            "NSEntityName": name, "NSSuperentity": parent, "NSProperties": properties, "NSUniqueTuples": unique,
            "NSClassNameForEntity": className,
        ])
    }

    static func attribute(
        _ name: String, _ code: Int, isOptional: Bool = false, formerly: String? = nil, isExternal: Bool = false,
        isTransient: Bool = false, type: String? = nil, elements: [Recorded]? = nil
    ) -> Recorded {
        Recorded([
            "NSPropertyName": name, "NSAttributeType": code, "NSIsOptional": isOptional,
            "NSRenamingIdentifier": formerly ?? name, "NSFlagsKey": isExternal ? 4 : 0, "NSIsTransient": isTransient,
            "NSAttributeValueClassName": type, "NSCompositeElements": elements,
        ])
    }

    static func composite(_ name: String, isOptional: Bool = false, _ elements: Recorded...) -> Recorded {
        attribute(name, 2100, isOptional: isOptional, elements: elements)
    }

    static func link(_ name: String, to entity: String, many: Bool = false, inverse: String? = nil, rule: Int = 1)
        -> Recorded
    {
        Recorded([
            "NSPropertyName": name, "NSDestinationEntity": Recorded(["NSEntityName": entity]),
            "NSMaxCount": many ? 0 : 1,
            "NSInverseRelationship": inverse.map { Recorded(["NSPropertyName": $0]) }, "NSDeleteRule": rule,
        ])
    }

    static func archive(of entities: [Recorded]) throws -> Data {
        try ObjectDBCoreDataTests.archive(Recorded(["NSEntities": Recorded(["values": entities])]))
    }
}
