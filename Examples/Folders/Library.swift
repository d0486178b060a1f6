import RealmSwift

/// Everything that the app does with its data.
///
/// Each change looks its folder up inside the write, where no other process can rename or delete it meanwhile. An error
/// thrown there rolls the whole change back.
struct Library {
    let realm: Realm

    /// Opens `file`, or the default file, after upgrading it if it is old.
    init(file: URL?) throws {
        Realm.Configuration.defaultConfiguration = .folders
        if let file { Realm.Configuration.defaultConfiguration.fileURL = file }
        realm = try Realm()
    }

    func folders(favoritesOnly: Bool, containing text: String?, newestFirst: Bool) -> Results<Folder> {
        var folders = realm.objects(Folder.self)
        if favoritesOnly { folders = folders.where { $0.favorite } }
        if let text { folders = folders.where { $0.name.contains(text, options: .caseInsensitive) } }
        return newestFirst ? folders.sorted(by: \.id, ascending: false) : folders.sorted(by: \.name)
    }

    /// The folders whose memos match a search, best first.
    func folders(withMemoMatching text: String) -> Results<Folder> {
        realm.objects(Folder.self).search(\.memo?.content, for: text)
    }

    /// The items whose titles match a search, best first.
    func items(matching text: String) -> Results<Item> {
        realm.objects(Item.self).search(\.title, for: text)
    }

    func folder(holding item: Item) -> Folder? {
        realm.objects(Folder.self).where { $0.detail.contains(item) }.first
    }

    func addFolder(named name: String) throws {
        try realm.write {
            let folder = Folder()
            try give(folder, name: name)
            realm.add(folder)
        }
    }

    func rename(_ name: String, to newName: String) throws {
        try realm.write { try give(folder(named: name), name: newName) }
    }

    func setFavorite(_ isFavorite: Bool, of name: String) throws {
        try realm.write { try folder(named: name).favorite = isFavorite }
    }

    func setMemo(_ content: String, of name: String) throws {
        try realm.write {
            let folder = try folder(named: name)
            if folder.memo == nil { folder.memo = Memo() }
            folder.memo?.content = content
            folder.memo?.editDate = Date()
        }
    }

    func clearMemo(of name: String) throws {
        try realm.write { try folder(named: name).memo = nil }
    }

    func addItem(_ title: String, to name: String) throws {
        try realm.write { try folder(named: name).detail.append(Item(value: ["title": title])) }
    }

    /// Positions count from one.
    func moveItem(in name: String, from source: Int, to destination: Int) throws {
        try realm.write {
            let items = try folder(named: name).detail
            for position in [source, destination] where position < 1 || position > items.count {
                throw Failure("'\(name)' has no item \(position); it has \(items.count).")
            }
            items.move(from: source - 1, to: destination - 1)
        }
    }

    /// Deletes a folder and its memo. Its items move to `heir`, or are deleted if there is none.
    func deleteFolder(named name: String, movingItemsTo heir: String?) throws {
        try realm.write {
            let doomed = try folder(named: name)
            if let heir = try heir.map(folder(named:)) {
                guard heir != doomed else { throw Failure("The items cannot move to the folder being deleted.") }
                heir.detail.append(objectsIn: doomed.detail)
            } else {
                realm.delete(doomed.detail)
            }
            realm.delete(doomed)
        }
    }

    private func find(_ name: String) -> Folder? {
        realm.objects(Folder.self).where { $0.name == name }.first
    }

    private func folder(named name: String) throws -> Folder {
        guard let folder = find(name) else { throw Failure("There is no folder called '\(name)'.") }
        return folder
    }

    private func give(_ folder: Folder, name: String) throws {
        guard !name.allSatisfy(\.isWhitespace) else { throw Failure("A folder needs a name.") }
        guard find(name) ?? folder == folder else { throw Failure("There is already a folder called '\(name)'.") }
        folder.name = name
        folder.nameDescription = "About \(name)"
    }
}

/// A request that the data does not allow.
struct Failure: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}
