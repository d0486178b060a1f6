import Foundation
import Testing

/// The command line, and how files are found, read and written.
@Suite struct FileTests {
    let old = """
        // Größe 🐕
        class Dog: Object {
        \t@objc dynamic var id = 0, name = "é"

        \toverride static func primaryKey() -> String? {
        \t\treturn "id"
        \t}
        }
        """
    let new = """
        import RealmSwift

        // Größe 🐕
        class Dog: Object {
        \t@Persisted(primaryKey: true) var id = 0
        \t@Persisted var name = "é"
        }
        """

    @Test func theCommandLineIsChecked() async throws {
        let workspace = try Workspace(["Empty/notes.txt": "", "-odd.swift": old])
        let help = try await workspace.run("--help")
        #expect(help.status == 0 && help.output.contains("Usage: objectdb-port [--write] [--all] PATH..."))
        #expect(try await workspace.run().status == 2)
        #expect(try await workspace.run("--wirte", ".").status == 2)
        for (path, cause) in [("Gone", "No such file"), ("Empty", "no Swift file"), ("Empty/notes.txt", "neither")] {
            let outcome = try await workspace.run("--write", path)
            #expect(outcome.status == 1 && outcome.errors.contains(cause))
        }
        #expect(
            try await workspace.run("--", "-odd.swift").errors.hasSuffix(
                "\n1 of 1 file would change, 0 errors, 0 warnings.\n"))
    }

    @Test(arguments: ["\n", "\r\n", "\r"], ["", "\u{feff}"])
    func lineEndingsAndByteOrderMarksStay(newline: String, mark: String) async throws {
        let workspace = try Workspace(["A.swift": mark + (old + "\nimport Combine").replacing("\n", with: newline)])
        try workspace.write(Data((mark + old.replacing("\n", with: newline)).utf8), to: "B.swift")
        #expect(try await workspace.run("A.swift").errors.hasPrefix("A.swift:9: warning"))
        try await workspace.run("--write", "B.swift")
        #expect(try workspace.data("B.swift") == Data((mark + new.replacing("\n", with: newline)).utf8))
    }

    @Test func theDiffGivesWhatWriteGives() async throws {
        let filler = String(repeating: "// more\n", count: 7)
        let sources = [
            "A.swift": old, "Two Words/Größe.swift": "\u{feff}" + old.replacing("\n", with: "\r\n") + "\r\n",
            "Odd \"\t.swift": [old, old, old].joined(separator: "\n" + filler) + "\n" + filler, "Same.swift": filler,
        ]
        let (written, patched) = (try Workspace(sources), try Workspace(sources))
        let diff = try await written.run(".")
        #expect(try written.text("A.swift") == old && !diff.output.contains("Same.swift"))
        try await written.run("--write", ".")
        try patched.write(Data(diff.output.utf8), to: "port.diff")
        let git = try await patched.run(["git", "apply", "port.diff"])
        #expect(git.status == 0, "\(git.errors)")
        for name in sources.keys { #expect(try patched.data(name) == written.data(name)) }
    }

    @Test func findingsHaveTheLinesOfTheFileOnDisk() async throws {
        let workspace = try Workspace(["A.swift": old + "\n\n\nlet a = dogs.collectionPublisher\n"])
        #expect(try await workspace.run(".").errors.hasPrefix("A.swift:11: warning"))
        #expect(try await workspace.run("--write", ".").errors.hasPrefix("A.swift:10: warning"))
    }

    @Test func writingKeepsPermissionsAndLinksAndLeavesNoDraft() async throws {
        let workspace = try Workspace(["A.swift": old])
        let path = workspace.directory.file("A.swift").path
        try FileManager.default.setAttributes([.posixPermissions: 0o464], ofItemAtPath: path)
        try await workspace.run(["ln", "-s", "A.swift", "Link.swift"])
        #expect(
            try await workspace.run("--write", "Link.swift", "A.swift", ".").errors.contains("\n1 of 1 file changed"))
        #expect(try workspace.text("A.swift") == new && workspace.directory.contents() == ["A.swift", "Link.swift"])
        #expect(try FileManager.default.attributesOfItem(atPath: path)[.posixPermissions] as? Int == 0o464)
        #expect(try await workspace.run(["readlink", "Link.swift"]).output == "A.swift\n")
    }

    @Test func aWriteThatFailsChangesNoFile() async throws {
        let workspace = try Workspace(["A.swift": old, "B.swift": old + String(repeating: "\n// more", count: 2000)])
        let tool = Workspace.path(of: "objectdb-port")
        let outcome = try await workspace.run(["sh", "-c", "trap '' XFSZ; ulimit -f 8; exec \"$0\" --write .", tool])
        #expect(outcome.status == 1 && outcome.errors.contains("Cannot write"))
        #expect(try workspace.text("A.swift") == old && workspace.directory.contents() == ["A.swift", "B.swift"])
    }

    @Test func otherPeoplesCodeIsSkipped() async throws {
        let skipped = ["Pods/A", "Carthage/A", ".build/A", "X.framework/A", "._A"].map { "App/\($0).swift" }
        let names = skipped + ["App/Deep/A.swift", "Outside/A.swift"]
        let workspace = try Workspace(Dictionary(uniqueKeysWithValues: names.map { ($0, old) }))
        for (target, link) in [("..", "Deep/Loop"), ("../Outside", "Shared"), ("Gone", "Dangling.swift")] {
            try await workspace.run(["ln", "-s", target, "App/" + link])
        }
        let outcome = try await workspace.run("--write", "App")
        #expect(outcome.status == 0 && outcome.errors.hasPrefix("App/Shared: warning: This link leads out"))
        #expect(try names.filter { try workspace.text($0) != old } == ["App/Deep/A.swift"])
        #expect(try await workspace.run("App/Pods").output.contains("+++ b/App/Pods/A.swift"))
    }

    @Test(arguments: [String.Encoding.isoLatin1, .utf16, .utf16LittleEndian])
    func otherEncodingsAreLeftAsTheyAre(encoding: String.Encoding) async throws {
        let workspace = try Workspace(["B.swift": "class Puppy: Dog { let toys = List<Int>() }"])
        let data = try #require(old.replacing("🐕", with: "").data(using: encoding))
        try workspace.write(data, to: "A.swift")
        let outcome = try await workspace.run("--write", ".")
        #expect(outcome.status == 1 && outcome.errors.hasPrefix("A.swift:1: error: The file is not UTF-8"))
        #expect(try outcome.errors.contains(/B.swift:1: .*'Puppy' was/) && workspace.data("A.swift") == data)
    }

    @Test func deepNestingIsRefusedAndLongChainsAreRead() async throws {
        let workspace = try Workspace([
            "Deep.swift": String(repeating: "(", count: 10_000) + "1" + String(repeating: ")", count: 10_000),
            "Long.swift": "let a = b" + String(repeating: ".c()", count: 5_000),
        ])
        let outcome = try await workspace.run(".")
        #expect(outcome.errors.hasPrefix("Deep.swift:1: error") && outcome.errors.hasSuffix("1 error, 0 warnings.\n"))
    }
}
