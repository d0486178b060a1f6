import Foundation
import Realm
import RealmSwift

enum Database {
    /// The model of the first release, which old installations still have in their file.
    enum FirstRelease {
        @objc(Patron)
        final class Patron: Object {
            @objc dynamic var id = ""
            @objc dynamic var firstName = ""
            @objc dynamic var lastName = ""
            @objc dynamic var mail: String?

            override static func primaryKey() -> String? { return "id" }
            override static func _realmObjectName() -> String? { return "Member" }
            override static func shouldIncludeInDefaultSchema() -> Bool { return false }
        }
    }

    static func configuration(at url: URL) -> Realm.Configuration {
        return Realm.Configuration(fileURL: url, schemaVersion: 2) { migration, oldVersion in
            if oldVersion < 1 {
                migration.enumerateObjects(ofType: Member.className()) { old, new in
                    new![#keyPath(Member.fullName)] = "\(old!["firstName"] as! String) \(old!["lastName"] as! String)"
                }
            }
            if oldVersion < 2 {
                migration.renameProperty(onType: Member.className(), from: "mail", to: "email")
            }
        }
    }

    static func isTooOld(at url: URL) -> Bool {
        do {
            _ = try Realm(configuration: Realm.Configuration(fileURL: url))
            return false
        } catch let error as RLMError {
            return error.code == .schemaMismatch && (error as NSError).domain == RLMErrorDomain
        } catch {
            return false
        }
    }
}

extension Realm {
    /// Deletes an object with everything in its lists.
    func deleteWithParts(_ entity: RLMObjectBase) {
        guard let object = entity as? Object else { return }
        var parts: [RLMObjectBase] = []
        for property in object.objectSchema.properties where property.type == RLMPropertyType.object {
            guard let list = object.value(forKey: property.name) as? RLMSwiftCollectionBase else { continue }
            for index in 0..<list._rlmCollection.count {
                parts.append(list._rlmCollection.object(at: index) as! RLMObjectBase)
            }
        }
        for part in parts { deleteWithParts(part) }
        delete(object)
    }
}
