import RealmSwift

extension Realm.Configuration {
    /// The current schema, and the way to it from every earlier one.
    static var folders: Realm.Configuration {
        Realm.Configuration(schemaVersion: 5) { migration, stored in
            // Version 1 added `like` and version 2 removed it; neither needs code.
            if stored < 3 {
                // The model no longer has `like`. The values are held until the rename below claims them.
                migration.enumerateObjects(ofType: Folder.className()) { _, new in new?["like"] = true }
            }
            if stored < 4 {
                migration.renameProperty(onType: Folder.className(), from: "like", to: "favorite")
            }
            if stored < 5 {
                migration.enumerateObjects(ofType: Folder.className()) { old, new in
                    new?["nameDescription"] = "About \(old?["name"] ?? "")"
                }
            }
        }
    }
}
