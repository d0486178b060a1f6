import ObjectDB
import Testing

private final class Tag: EmbeddedObject {
    @Persisted var text: String
}

private final class Visit: Object {
    @Persisted var day: Int
}

private enum Start {
    class Animal: Object {
        @Persisted var lives: Int

        override class func isPolymorphic() -> Bool { true }
    }

    final class Dog: Animal {
        @Persisted var size: Int
        @Persisted var tag: Tag?
    }
}

/// The two properties change places, and the root has a new name.
private enum NewRoot {
    class Beast: Object {
        @Persisted var size: Int

        override class func isPolymorphic() -> Bool { true }
    }

    final class Dog: Beast {
        @Persisted var lives: Int
    }
}

/// The two properties change places, and the subclass has a new name.
private enum NewSubclass {
    class Animal: Object {
        @Persisted var size: Int

        override class func isPolymorphic() -> Bool { true }
    }

    final class Hound: Animal {
        @Persisted var lives: Int
    }
}

/// Each class has a name that the other one had.
private enum Reused {
    class Animal: Object {
        @Persisted var tag: Tag?

        override class func isPolymorphic() -> Bool { true }
    }

    final class Dog: Animal {
        @Persisted var lives: Int
        @Persisted var label: Tag?
    }
}

/// Renames in a migration in which properties also move, before and after it has begun to read objects.
struct HierarchyRenameTests {
    private let releases: Releases

    init() throws {
        releases = try Releases()
        try releases.write(0, [Start.Dog.self, Visit.self]) { $0.create(Start.Dog.self, value: [2, 20, ["big"]]) }
    }

    private func open(_ type: Object.Type, late: Bool, _ rename: @escaping @Sendable (Migration) -> Void) throws
        -> Realm
    {
        try releases.open(1, [type, Visit.self]) { migration in
            if late { migration.enumerateObjects(ofType: Visit.className()) { _, _ in } }
            rename(migration)
        }
    }

    @Test(arguments: [false, true]) func valuesMoveUnderARenamedRoot(late: Bool) throws {
        let realm = try open(NewRoot.Dog.self, late: late) { $0.renameType(from: "Animal", to: "Beast") }
        #expect(realm.objects(NewRoot.Dog.self).map { [$0.lives, $0.size] } == [[2, 20]])
    }

    @Test(arguments: [false, true]) func valuesMoveToAndFromARenamedSubclass(late: Bool) throws {
        let realm = try open(NewSubclass.Hound.self, late: late) { $0.renameType(from: "Dog", to: "Hound") }
        #expect(realm.objects(NewSubclass.Hound.self).map { [$0.lives, $0.size] } == [[2, 20]])
    }

    @Test(arguments: [false, true]) func aRenameGoesBeforeAMove(late: Bool) throws {
        let realm = try open(Reused.Dog.self, late: late) {
            $0.renameProperty(onType: "Dog", from: "size", to: "lives")
            $0.renameProperty(onType: "Dog", from: "tag", to: "label")
        }
        #expect(realm.objects(Reused.Dog.self).map(\.lives) == [20])
        #expect(realm.objects(Reused.Dog.self).map(\.label?.text) == ["big"])
        // What has moved already stays, as a copy.
        #expect(realm.objects(Reused.Dog.self).map(\.tag?.text) == [late ? "big" : nil])
        #expect(try faults(at: releases.url) == [])
    }

    @Test func whatTheBlockHasSetIsNotMovedOverAgain() throws {
        let realm = try open(Reused.Dog.self, late: false) {
            $0.enumerateObjects(ofType: "Dog") { _, new in new?["lives"] = 9 }
            $0.renameProperty(onType: "Dog", from: "tag", to: "label")
        }
        #expect(realm.objects(Reused.Dog.self).map(\.lives) == [9])
    }
}
