import ObjectDBCore

/// The entities that a store was written with, in Core Data's terms.
package struct StoreModel {
    static let entityLimit: Int = 1000
    static let depthLimit: Int = 32

    package let entities: [StoreEntity]
    /// Whether the store itself says so. A model that comes from a program's classes may have changed since.
    package let isRecorded: Bool
    private let places: [String: Int]
    private let lineages: [String: [String]]

    /// Nil if two entities have one name, or the superentities of one do not lead to a root.
    init?(_ entities: [StoreEntity], isRecorded: Bool) {
        let places = Dictionary(entities.enumerated().map { ($1.name, $0) }) { $1 }
        var lineages: [String: [String]] = [:]
        for entity in entities {
            let chain = Array(
                sequence(first: entity) { $0.superentity.flatMap { places[$0] }.map { entities[$0] } }
                    .prefix(Self.depthLimit))
            guard chain.last?.superentity == nil, lineages.updateValue(chain.map(\.name), forKey: entity.name) == nil
            else { return nil }
        }
        (self.entities, self.isRecorded, self.places, self.lineages) = (entities, isRecorded, places, lineages)
    }

    package subscript(name: String) -> StoreEntity? { places[name].map { entities[$0] } }

    var roots: [StoreEntity] { entities.filter { $0.superentity == nil } }

    /// An entity, and then those that it inherits from.
    func lineage(of name: String) -> [StoreEntity] { (lineages[name] ?? []).compactMap { self[$0] } }

    /// An entity, and all that inherit from it.
    func family(of name: String) -> [StoreEntity] { entities.filter { lineages[$0.name]?.contains(name) == true } }

    /// The table that has an entity's rows.
    func table(of name: String) -> String { (lineages[name]?.last ?? name).storeName }

    /// The other side of a relationship, and the entity that declares it.
    func inverse(of relationship: StoreRelationship) -> (owner: String, relationship: StoreRelationship)? {
        lineage(of: relationship.destination).lazy.compactMap { entity in
            entity.relationships.first { $0.name == relationship.inverse }.map { (entity.name, $0) }
        }.first
    }
}

/// A class, with the stored properties that it does not inherit.
package struct StoreEntity {
    package var name: String
    package var superentity: String?
    package var attributes: [StoreAttribute] = []
    package var relationships: [StoreRelationship] = []
    /// The names of properties that are unique together.
    var uniqueTuples: [[String]] = []

    package init(name: String, superentity: String?) {
        (self.name, self.superentity) = (name, superentity)
    }
}

package struct StoreRelationship {
    package var name: String
    package var formerName: String?
    package var destination: String
    package var inverse: String?
    package var isToMany: Bool
    var deleteRule: DeleteRule = .nullify

    package init(name: String, formerName: String?, destination: String, inverse: String?, isToMany: Bool) {
        (self.name, self.formerName, self.destination) = (name, formerName, destination)
        (self.inverse, self.isToMany) = (inverse, isToMany)
    }
}

/// A property, by the entity that declares it.
package struct PropertyName: Hashable, CustomStringConvertible {
    package let entity: String
    package let name: String

    package init(_ entity: String, _ name: String) {
        (self.entity, self.name) = (entity, name)
    }

    package var description: String { "'\(entity).\(name)'" }
}

extension String {
    /// The table of an entity with this name, or the column of a property unless another has taken it.
    var storeName: String { "Z" + uppercased() }

    /// Whether this is `name`, or that with a number after it.
    func isNumbered(_ name: String) -> Bool {
        utf8.starts(with: name.utf8) && utf8.dropFirst(name.utf8.count).allSatisfy { (0x30...0x39).contains($0) }
    }
}
