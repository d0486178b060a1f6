import ObjectDB

// The models of the programs that share the file, all at one schema version.

final class Label: EmbeddedObject {
    @Persisted var text: String
}

final class Extra: Object {
    @Persisted var item: Indexed.Item?
}

/// The model whose rules hold for everyone.
enum Strict {
    final class Item: Object, ItemObject {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var serial: Int
        @Persisted(indexed: true) var size: Int
        @Persisted(unique: true) var code: String?
        @Persisted(fullText: true) var text: String
        @Persisted var label: Label?
        @Persisted var numbers: List<Int>
        @Persisted var friends: List<Item>
        @Persisted(onDelete: .cascade) var part: Item?
        @Persisted(onDelete: .deny) var lid: Item?
    }
}

/// A model without rules or indexes.
enum Lax {
    final class Item: Object, ItemObject {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var serial: Int
        @Persisted var size: Int
        @Persisted var code: String?
        @Persisted var text: String
        @Persisted var label: Label?
        @Persisted var numbers: List<Int>
        @Persisted var friends: List<Item>
        @Persisted var part: Item?
        @Persisted var lid: Item?
    }
}

/// A model that adds an index and a class under the others.
enum Indexed {
    final class Item: Object, ItemObject {
        static var companions: [Object.Type] { [Extra.self] }

        @Persisted(primaryKey: true) var id: Int
        @Persisted var serial: Int
        @Persisted var size: Int
        @Persisted var code: String?
        @Persisted(indexed: true) var text: String
        @Persisted var label: Label?
        @Persisted var numbers: List<Int>
        @Persisted var friends: List<Item>
        @Persisted var part: Item?
        @Persisted var lid: Item?
    }
}

/// A model that gives the file a subclass. The others see its objects as items, and make them by its name.
enum Family {
    class Item: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var serial: Int
        @Persisted var size: Int
        @Persisted var code: String?
        @Persisted var text: String
        @Persisted var label: Label?
        @Persisted var numbers: List<Int>
        @Persisted var friends: List<Item>
        @Persisted var part: Item?
        @Persisted var lid: Item?

        override class func isPolymorphic() -> Bool { true }
    }

    /// The items with odd serials. Each weighs as much as its serial.
    final class Crate: Item {
        @Persisted(indexed: true) var weight: Int
    }
}

/// A model with a delete rule that contradicts the strict one.
enum Contrary {
    final class Item: Object {
        @Persisted(primaryKey: true) var id: Int
        @Persisted var serial: Int
        @Persisted var size: Int
        @Persisted var code: String?
        @Persisted var text: String
        @Persisted var label: Label?
        @Persisted var numbers: List<Int>
        @Persisted var friends: List<Item>
        @Persisted var part: Item?
        @Persisted(onDelete: .cascade) var lid: Item?
    }
}

/// A model that would need a migration.
enum Narrow {
    final class Item: Object {
        @Persisted(primaryKey: true) var id: Int
    }
}
