/// A class and its subclasses, which share one table. A model and a file each describe such a tree.
///
/// The table has the root's name. The columns that a subclass declares have names such as `Dog.breed`, so two siblings
/// can each have a property of one name.
package protocol ClassTree {
    /// The stored name of the root.
    var name: String { get }
    /// The stored names of the other classes, each with that of its superclass.
    var parentage: [(name: String, superclass: String)] { get }
}

extension ClassTree {
    /// The root, and then its subclasses.
    package var classNames: [String] { [name] + parentage.map(\.name) }

    package func hasSubclass(_ className: String) -> Bool { parentage.contains { $0.name == className } }

    /// A class, its superclass, and so on up to the root. In a tree that is not valid, it stops short of the root.
    package func lineage(of className: String) -> [String] {
        let parentage = parentage
        var lineage = [className]
        while let next = parentage.first(where: { $0.name == lineage.last })?.superclass, !lineage.contains(next) {
            lineage.append(next)
        }
        return lineage
    }

    /// The names that a property of a class may have in the table, that of its own declaration first.
    package func names(of property: String, inClass className: String) -> [String] {
        lineage(of: className).map { property.qualified(by: $0 == name ? nil : $0) }
    }
}

extension String {
    /// The name that a property has in its table, given the subclass that declares it, or nil for the root.
    package func qualified(by owner: String?) -> String { owner.map { "\($0).\(self)" } ?? self }

    /// The name that a column has in its class.
    package func unqualified(by owner: String?) -> String {
        guard let prefix = owner.map({ "\($0).".utf8 }), utf8.starts(with: prefix) else { return self }
        return String(decoding: utf8.dropFirst(prefix.count), as: UTF8.self)
    }
}
