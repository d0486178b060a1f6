import Foundation

extension Realm.Error {
    /// An error for a program's own use, when a call gave it neither a result nor an error.
    public static let callFailed: Realm.Error = Realm.Error(.fail, userInfo: [NSLocalizedDescriptionKey: "Call failed"])
}
