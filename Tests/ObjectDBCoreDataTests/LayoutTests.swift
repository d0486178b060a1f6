import SwiftData
import Testing

/// Nothing is guessed about which column holds what.
@Suite(.needsSQLite) struct LayoutTests {
    struct Named: Codable, Equatable { var name: String? }

    enum Plain {
        @Model final class Item {
            var name: String?
            init() {}
        }
    }

    enum Owned {
        @Model final class Item {
            var name: String?
            var boss: Named?
            init() {}
        }
    }

    enum Cased {
        @Model final class Item {
            var aZone: Named?
            var able: Named?
            init() {}
        }
    }

    enum Renamed {
        @Model final class Item {
            var name: String?
            @Attribute(originalName: "boss") var owner: Named?
            init() {}
        }
    }

    enum Shaped {
        enum Shape: Codable {
            case circle(Double)
            case point
        }

        @Model final class Item {
            var name: Shape?
            init() {}
        }
    }

    private func items(_ columns: String, _ values: String, model: [Recorded]? = nil) throws -> MadeStore {
        try MadeStore(
            entities: ["Item"], tables: ["ZITEM": columns], rows: ["ZITEM VALUES (1, 1, 1, \(values))"],
            model: model.map { [.entity("Item", $0)] })
    }

    @Test(arguments: [false, true]) func aColumnThatNothingClaimsIsNamed(recordsModel: Bool) throws {
        let model: [Recorded] = [.attribute("name", 700), .attribute("shade", 700)]
        let store = try items("ZNAME VARCHAR, ZSHADE VARCHAR", "'a', 'b'", model: recordsModel ? model : nil)
        try store.expectRefusal("ZSHADE") { try store.open(Plain.Item.self) }
    }

    @Test func aTableOrAnEntityThatNothingClaimsIsNamedOnceItHasRows() throws {
        let store = try MadeStore(
            entities: ["Item", "Tag"], tables: ["ZITEM": "ZNAME VARCHAR", "ZTAG": "", "Z_OWN": "A"])
        try store.run(["INSERT INTO ZTAG VALUES (1, 2, 1)", "INSERT INTO Z_OWN VALUES (1)"])
        try store.expectRefusal("'Tag'") { try store.open(Plain.Item.self) }
        try store.run(["DELETE FROM ZTAG"])
        try store.expectRefusal("Z_OWN") { try store.open(Plain.Item.self) }
        try store.run(["DELETE FROM Z_OWN"])
        #expect(try store.open(Plain.Item.self).all(Plain.Item.self).isEmpty)
    }

    @Test(arguments: [false, true]) func aColumnOfAnotherTypeIsNamed(recordsModel: Bool) throws {
        let store = try items("ZNAME INTEGER", "4", model: recordsModel ? [.attribute("name", 300)] : nil)
        try store.expectRefusal("'Item.name'", "INTEGER", "VARCHAR") { try store.open(Plain.Item.self) }
    }

    enum Listed {
        @Model final class Item {
            var name: [UUID] = []
            init() {}
        }
    }

    @Test func aBlobOfAnotherKindIsNamed() throws {
        let store = try items("ZNAME BLOB", "zeroblob(16)", model: [.attribute("name", 1100)])
        try store.expectRefusal("'Item.name'", "uuid") { try store.open(Listed.Item.self) }
    }

    enum Derived {
        @Model class Item {
            var name: String?
            init() {}
        }

        @Model final class Gift: Item {
            var giver: Named?
            override init() { super.init() }
        }
    }

    @Test func aSuperclassClaimsANameBeforeItsSubclass() throws {
        let store = try MadeStore(
            entities: ["Item", "Gift:Item"], tables: ["ZITEM": "ZNAME VARCHAR, ZNAME1 VARCHAR"],
            rows: ["ZITEM VALUES (1, 2, 1, 'own', 'giver')"])
        let gift = try #require(try store.open(Derived.Gift.self).all(Derived.Gift.self).first)
        #expect(gift.name == "own" && gift.giver?.name == "giver")
    }

    @Test func aNewClaimantOfANameNeedsTheRecordedModel() throws {
        let unrecorded = try items("ZNAME VARCHAR", "'own'")
        try unrecorded.expectRefusal("'Item.boss.name'", "'Item.name'", "ZNAME") {
            try unrecorded.open(Owned.Item.self)
        }
        let recorded = try items("ZNAME VARCHAR", "'own'", model: [.attribute("name", 700)])
        let item = try #require(try recorded.open(Owned.Item.self).all(Owned.Item.self).first)
        #expect(item.name == "own" && item.boss == nil)
    }

    @Test func aRemovedClaimantLeavesANumberedColumn() throws {
        let store = try items("ZNAME VARCHAR, ZNAME1 VARCHAR", "'boss', 'own'")
        try store.expectRefusal("ZNAME1") { try store.open(Plain.Item.self) }
    }

    @Test func anOrderThatDependsOnCaseIsNotGuessed() throws {
        let store = try items("ZNAME VARCHAR, ZNAME1 VARCHAR", "'a', 'b'")
        try store.expectRefusal("'Item.aZone.name'", "'Item.able.name'") { try store.open(Cased.Item.self) }
    }

    @Test func aRenameThatChangesTheOrderNeedsTheRecordedModel() throws {
        let (columns, values) = ("ZNAME VARCHAR, ZNAME1 VARCHAR", "'boss', 'own'")
        let unrecorded = try items(columns, values)
        try unrecorded.expectRefusal("'Item.owner.name'") { try unrecorded.open(Renamed.Item.self) }
        let recorded = try items(
            columns, values, model: [.attribute("name", 700), .composite("boss", .attribute("name", 700))])
        let item = try #require(try recorded.open(Renamed.Item.self).all(Renamed.Item.self).first)
        #expect(item.name == "own" && item.owner?.name == "boss")
    }

    @Test(arguments: [false, true]) func anEnumWithAssociatedValuesIsRefused(recordsModel: Bool) throws {
        let model: [Recorded] = [
            .composite("name", .composite("circle", .attribute("_0", 500)), .attribute("point", 700))
        ]
        let store = try items("Z_0 FLOAT, ZPOINT VARCHAR", "1, NULL", model: recordsModel ? model : nil)
        try store.expectRefusal("'Item.name'", "associated values") { try store.open(Shaped.Item.self) }
    }

    @Model final class Person {
        var friends: [Person] = []
        init() {}
    }

    @Test func aRelationshipThatIsItsOwnInverseIsRefused() throws {
        let store = try MadeStore(
            entities: ["Person"], tables: ["ZPERSON": "", "Z_1FRIENDS": "Z_1FRIENDS INTEGER, REFLEXIVE INTEGER"],
            model: [.entity("Person", [.link("friends", to: "Person", many: true, inverse: "friends")])])
        try store.expectRefusal("'Person.friends'", "its own inverse") { try store.open(Person.self) }
    }

    @Test(arguments: [
        ("ALTER TABLE ZITEM RENAME TO Z_OLD; CREATE VIEW ZITEM AS SELECT * FROM Z_OLD", "no table ZITEM"),
        ("ALTER TABLE ZITEM ADD COLUMN ZBIG BLOB AS (zeroblob(900))", "ZITEM.ZBIG is computed"),
        ("UPDATE ZITEM SET Z_ENT = 5", "the row 1 of ZITEM"), ("UPDATE Z_METADATA SET Z_PLIST = X'00'", "metadata"),
        ("CREATE TABLE Z_MODELCACHE (Z_CONTENT BLOB); INSERT INTO Z_MODELCACHE VALUES (X'ffff')", "its model"),
        ("DROP TABLE Z_METADATA", "it is a SQLite database"),
    ])
    func whatCoreDataNeverWritesIsRefused(change: String, words: String) throws {
        let store = try items("ZNAME VARCHAR", "'a'")
        try store.run(change.components(separatedBy: ";"))
        try store.expectRefusal(words) { try store.open(Plain.Item.self) }
    }
}
