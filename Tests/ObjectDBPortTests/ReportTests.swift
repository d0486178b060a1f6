import Testing

/// What is listed by default, and the summary of what can move to Linux.
@Suite struct ReportTests {
    private let app = [
        "Cell.swift": "import UIKit\nclass Cell: UIView { var dog: Dog?; @objc func tap() {} }",
        "Dog.swift": "import RealmSwift\nclass Dog: Object { @Persisted var coat: Coat }",
        "Coat.swift": "enum Coat: Int { case short }",
        "Cat.swift": "import RealmSwift\nclass Cat: Object { var tint: Theme { .dark } }",
        "Theme.swift": "import CoreGraphics\nenum Theme { case dark }",
        "Feed.swift": "import RxSwift\nfunc feed(_ dog: Dog) {}",
        "Pets.swift": "struct Pets { let cat: Cat }",
        "List.swift": """
        import RealmSwift
        import UIKit
        class Screen: UIViewController {
            @IBOutlet var label: UILabel!
            @objc func load() { dogs.collectionPublisher }
        }
        """,
    ]

    @Test func onlyStorageCodeIsListed() async throws {
        let ported = try await Ported(app)
        ported.expectFindings(["List.swift:2: warning: This framework", "List.swift:5: warning: Combine"])
        #expect(
            ported.summary == [
                "Can move to Linux as they are:", "  Coat.swift", "  Dog.swift", "  Feed.swift: if Linux has RxSwift",
                "Cannot move to Linux yet:", "  Cat.swift: needs 'Theme' from Theme.swift",
                "  List.swift: Combine, Objective-C, UIKit", "  Pets.swift: needs 'Cat' from Cat.swift",
                "  Theme.swift: CoreGraphics", "Left out, as no part of the storage code: 1 file. See --all.",
            ])
    }

    @Test func everythingIsListedOnRequest() async throws {
        let ported = try await Ported(app, options: ["--all"])
        ported.expectFindings([
            "Cell.swift:1", "Cell.swift:2", "List.swift:2", "List.swift:4", "List.swift:5", "List.swift:5",
            "Theme.swift:1",
        ])
        #expect(ported.summary.contains("  Cell.swift: Objective-C, UIKit"))
    }

    @Test func aFileThatMustBeRewrittenOrMendedIsNotReady() async throws {
        let workspace = try Workspace([
            "A.swift": "class A: Object { @objc var a = 0 }", "B.swift": "class B: Object { @objc var b = [0] }",
        ])
        let summary = """
            Can move to Linux after --write:
              A.swift: but see its warnings
            Cannot move to Linux yet:
              B.swift: an error

            """
        #expect(try await workspace.run(".").errors.contains(summary))
    }

    @Test(arguments: [
        #"url.appendingPathExtension("lock")"#, #"["note", "management"].map(url.appendingPathExtension)"#,
        #"remove(path + ".management")"#, #"remove("\(path).note")"#, #"remove("default.realm.lock")"#,
        #"urls.filter { $0.pathExtension == "lock" }"#,
    ])
    func sideFilesUnderRealmsNamesAreListed(line: String) async throws {
        let ported = try await Ported(["A.swift": "import RealmSwift\n" + line])
        ported.expectFindings(["A.swift:2: warning: ObjectDB has no .lock"])
        #expect(ported.summary == ["Cannot move to Linux yet:", "  A.swift: Realm's side files"])
    }

    @Test func otherLocksAndNotesAreNot() async throws {
        try await expectPort(#"f("note", "owner.note", "unlock", ["id", "note"], "Podfile.lock")"#)
    }
}
