import RealmSwift

let usage: String = """
    Usage: folders [--file FILE] COMMAND

    Keeps folders, their items and their memos.

    Commands:
      add FOLDER                        Add a folder
      list [--favorites] [--containing TEXT] [--newest]
                                        Show folders by name, or newest first
      search TEXT                       Find memos and items by words, prefix*, "a phrase" and -excluded
      rename FOLDER NAME                Rename a folder
      favorite FOLDER [--off]           Mark a folder as a favorite, or unmark it
      memo FOLDER TEXT                  Set a folder's memo
      clear-memo FOLDER                 Remove a folder's memo
      add-item FOLDER TITLE             Add an item at the end of a folder
      move-item FOLDER FROM TO          Move an item to another position, counting from 1
      delete FOLDER [--move-to OTHER]   Delete a folder and its memo; delete its items, or move them
      watch                             Print each change as it is made, until stopped
      demo                              Take a short tour on a temporary file

    Options:
      --file FILE   The database. The default is folders/default.realm under $XDG_DATA_HOME or ~/.local/share.
      --help        Show this text
      --            Take the remaining words as they are
    """

/// Carries out a command line. The file is opened only once the whole line has been understood.
func run(_ words: [String]) throws {
    var arguments = Arguments(words)
    if arguments.flag("--help") || arguments.flag("-h") { return print(usage) }
    let file = try arguments.option("--file").map { URL(filePath: $0) }
    let command = try arguments.next("COMMAND")
    if command == "demo" {
        guard file == nil else { throw UsageError("The demo uses a temporary file, and takes no --file.") }
        try arguments.finish()
        return try runDemo()
    }
    let action = try action(for: command, &arguments)
    try arguments.finish()
    try action(Library(file: file))
}

private func action(for command: String, _ arguments: inout Arguments) throws -> (Library) throws -> Void {
    switch command {
    case "add":
        let name = try arguments.next("FOLDER")
        return { try $0.addFolder(named: name) }
    case "list":
        let text = try arguments.option("--containing")
        let favorites = arguments.flag("--favorites")
        let newest = arguments.flag("--newest")
        return { show($0.folders(favoritesOnly: favorites, containing: text, newestFirst: newest)) }
    case "search":
        let text = try arguments.next("TEXT")
        return { search($0, for: text) }
    case "rename":
        let (name, newName) = try (arguments.next("FOLDER"), arguments.next("NAME"))
        return { try $0.rename(name, to: newName) }
    case "favorite", "favourite":
        let (isOff, name) = try (arguments.flag("--off"), arguments.next("FOLDER"))
        return { try $0.setFavorite(!isOff, of: name) }
    case "memo":
        let (name, text) = try (arguments.next("FOLDER"), arguments.next("TEXT"))
        return { try $0.setMemo(text, of: name) }
    case "clear-memo":
        let name = try arguments.next("FOLDER")
        return { try $0.clearMemo(of: name) }
    case "add-item":
        let (name, title) = try (arguments.next("FOLDER"), arguments.next("TITLE"))
        return { try $0.addItem(title, to: name) }
    case "move-item":
        let name = try arguments.next("FOLDER")
        let (source, destination) = try (arguments.number("FROM"), arguments.number("TO"))
        return { try $0.moveItem(in: name, from: source, to: destination) }
    case "delete":
        let (heir, name) = try (arguments.option("--move-to"), arguments.next("FOLDER"))
        return { try $0.deleteFolder(named: name, movingItemsTo: heir) }
    case "watch":
        return { watch($0.realm.objects(Folder.self)) }
    default:
        throw UsageError("Unknown command '\(command)'.")
    }
}

private func show(_ folders: Results<Folder>) {
    if folders.isEmpty { print("No folders.") }
    for folder in folders {
        print("\(folder.name)\(folder.favorite ? " ★" : "") (\(folder.nameDescription))")
        if let memo = folder.memo { print("  memo: \(memo.content)") }
        for (index, item) in folder.detail.enumerated() { print("  \(index + 1). \(item.title)") }
    }
}

private func search(_ library: Library, for text: String) {
    let (folders, items) = (library.folders(withMemoMatching: text), library.items(matching: text))
    if folders.isEmpty, items.isEmpty { print("Nothing found.") }
    for folder in folders { print("\(folder.name), memo: \(folder.memo?.content ?? "")") }
    for item in items { print("\(library.folder(holding: item)?.name ?? "No folder"): \(item.title)") }
}
