import ObjectDB
import Testing

private final class Tag: Object {
    @Persisted var name: String
}

private enum Level: Int, PersistableEnum {
    case low, high
}

private enum Old {
    final class Page: Object {
        @Persisted var title: String
        @Persisted var numbers: List<Int>
        @Persisted var words: MutableSet<String>
        @Persisted var prices: Map<String, Double>
        @Persisted var tags: MutableSet<Tag>
        @Persisted var named: Map<String, Tag?>
        @Persisted var extra: AnyRealmValue
        @Persisted var next: Page?
        @Persisted(onDelete: .cascade) var own: Tag?

        override class func propertiesMapping() -> [String: String] { ["title": "stored_title"] }
    }
}

private enum New {
    final class Page: Object {
        @Persisted var heading: String
        @Persisted var level: Level
        @Persisted var levels: List<Level>
        @Persisted var numbers: List<Date>
        @Persisted var words: MutableSet<String>
        @Persisted var prices: Map<String, Double>
        @Persisted var tags: MutableSet<Tag>
        @Persisted var named: Map<String, Tag?>
        @Persisted var extra: AnyRealmValue
        @Persisted var ordered: List<Tag>
        @Persisted var next: Page?
        @Persisted(originProperty: "next") var previous: LinkingObjects<Page>

        override class func propertiesMapping() -> [String: String] { ["heading": "stored_heading"] }
    }
}

private final class Sheet: Object {
    @Persisted var numbers: List<Int>
    @Persisted var next: Sheet?
    @Persisted var own: Tag?
    @Persisted var width: Int = 80
}

struct MigrationObjectTests {
    private let releases: Releases

    init() throws {
        releases = try Releases()
        try releases.write(0, [Old.Page.self]) { realm in
            let tag = Tag(value: ["red"])
            let values: [Any] = ["Home", [1, 2], ["a"], ["tea": 2.5], [tag], ["main": tag]]
            let page = realm.create(Old.Page.self, value: values)
            page.next = page
            page.own = page.tags.first
            page.extra = .object(page)
        }
    }

    @Test func collectionsAreReadOnOldObjectsAndChangedOnNewOnes() throws {
        let realm = try releases.open(1, [New.Page.self]) { migration in
            migration.enumerateObjects(ofType: "Page") { old, new in
                guard let old, let new else { return }
                let blue = migration.create("Tag", value: ["blue"])
                for number in old["numbers"] as? List<Int> ?? List() {
                    (new["numbers"] as? List<Date>)?.append(Date(timeIntervalSince1970: Double(number)))
                }
                (new["words"] as? MutableSet<String>)?.insert("b")
                (new["prices"] as? Map<String, Double>)?["tea"] = 3
                new.dynamicMutableSet("tags").insert(blue)
                (new.dynamicMap("named") as Map<String, DynamicObject?>)["main"] = blue
                new.dynamicList("listed").append(objectsIn: old.dynamicMutableSet("tags"))
                new.dynamicList("listed").append(blue)
                new["extra"] = [old["extra"], 1]

                #expect((old["words"] as? MutableSet<String>)?.count == 1 && old.dynamicMutableSet("tags").count == 1)
                #expect((old["prices"] as? Map<String, Double>)?["tea"] == 2.5)
                #expect((old.dynamicMap("named") as Map<String, DynamicObject?>)["main"]??["name"] as? String == "red")
                #expect((new["previous"] as? Results<DynamicObject>)?.count == 1)
            }
            migration.renameProperty(onType: "Page", from: "listed", to: "ordered")
        }
        let page = try #require(realm.objects(New.Page.self).first)
        #expect(Array(page.numbers.map(\.timeIntervalSince1970)) == [1, 2])
        #expect(page.words.sorted() == ["a", "b"] && page.prices["tea"] == 3)
        #expect(page.tags.count == 2 && page.named["main"]??.name == "blue")
        #expect(Array(page.ordered.map(\.name)) == ["red", "blue"])
        #expect(page.extra.listValue?.first?.object(New.Page.self) == page)
    }

    @Test func aPropertyGoesByItsSwiftNameOrItsStoredOne() throws {
        let realm = try releases.open(1, [New.Page.self]) { migration in
            migration.discardProperty(onType: "Page", named: "numbers")
            migration.renameProperty(onType: "Page", from: "stored_title", to: "heading")
            migration.enumerateObjects(ofType: "Page") { old, new in
                new?["heading"] = "\(old?["heading"] ?? "") \(old?["stored_title"] ?? "")"
                new?["level"] = Level.high
            }
        }
        let page = try #require(realm.objects(New.Page.self).first)
        #expect(page.heading == "Home Home" && page.level == .high && page.numbers.isEmpty)
    }

    @Test func mistakesDoNotStopTheBlock() throws {
        let badCase = try releases.failure([New.Page.self], code: .invalidInput) { migration in
            migration.enumerateObjects(ofType: "Page") { _, new in new?["level"] = 7 }
        }
        let badElement = try releases.failure([New.Page.self], code: .invalidInput) { migration in
            migration.enumerateObjects(ofType: "Page") { _, new in new?["levels"] = [1, 7] }
        }
        #expect(badElement.contains("'Page.levels'"))
        let badList = try releases.failure([Old.Page.self]) { migration in
            migration.enumerateObjects(ofType: "Page") { old, _ in #expect(old?.dynamicList("tgas").count == 0) }
        }
        let badKey = try releases.failure([Old.Page.self]) { $0.create("Tag", value: ["nmae": "blue"]) }
        #expect(badCase.contains("'Page.level'") && badList.contains("'Page.tgas'") && badKey.contains("'Tag.nmae'"))
    }

    /// The page's cascade rule must go with its class.
    @Test func aRemovedClassIsCopiedByHandWithItsCycles() throws {
        let realm = try releases.open(1, [Sheet.self]) { migration in
            migration.enumerateObjects(ofType: "Page") { old, _ in
                guard let old else { return }
                migration.create("Sheet", value: old)
                migration.delete(old)
            }
        }
        let sheet = try #require(realm.objects(Sheet.self).first)
        #expect(realm.objects(Sheet.self).count == 1 && sheet.next == sheet)
        #expect(Array(sheet.numbers) == [1, 2] && sheet.own?.name == "red" && sheet.width == 80)
    }
}
