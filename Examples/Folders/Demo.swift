import RealmSwift

/// The model of the app's first release. Being nested keeps it out of the schema that `Realm()` finds.
private enum Version0 {
    final class Folder: Object {
        @Persisted var id: ObjectId
        @Persisted var name: String
        @Persisted var memo: Memo?
        @Persisted var detail: List<Item>
    }
}

func runDemo() throws {
    let directory = URL.temporaryDirectory.appending(path: "folders-\(UUID())")
    try FileManager.default.createDirectory(at: directory, withIntermediateDirectories: false)
    defer { try? FileManager.default.removeItem(at: directory) }
    let file = directory.appending(path: "demo.realm")

    func step(_ words: String...) throws {
        print("$ folders", words.map { $0.contains(" ") ? "'\($0)'" : $0 }.joined(separator: " "))
        try run(["--file", file.path] + words)
    }

    try writeVersion0(to: file)
    print("# The app's first release left a file at schema version \(try schemaVersionAtURL(file)).")
    try step("list")
    print("# Opening it has upgraded it to version \(try schemaVersionAtURL(file)).")

    print("\n# Each command opens the file anew, as a launch of the app would.")
    try step("add", "Travel")
    try step("memo", "Travel", "Book before March")
    try step("add-item", "Travel", "Kyoto")
    try step("add-item", "Travel", "Lisbon")
    try step("move-item", "Travel", "2", "1")
    try step("rename", "Travel", "Trips")
    try step("list", "--containing", "trip")

    print("\n# One write moves the items, and deletes the folder with its memo.")
    try step("delete", "Trips", "--move-to", "Ideas")
    try step("list", "--favorites")
}

private func writeVersion0(to file: URL) throws {
    let realm = try Realm(configuration: Realm.Configuration(fileURL: file, objectTypes: [Version0.Folder.self]))
    try realm.write {
        realm.create(Version0.Folder.self, value: ["name": "Ideas", "detail": [["title": "Learn Swift"]]])
        realm.create(Version0.Folder.self, value: ["name": "Recipes", "memo": ["content": "Ask for the soup"]])
    }
}
