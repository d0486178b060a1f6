/// What went wrong, where the code of a `Realm.Error` or the kind of a `SwiftDataError` covers several causes.
///
/// It is not an enum, so that a later release can add reasons without breaking a `switch`.
public struct DatabaseErrorReason: Hashable, Sendable, CustomStringConvertible {
    /// Two objects would have the same primary key.
    public static let duplicateKey: DatabaseErrorReason = Self("duplicateKey")
    /// Two objects would have the same values where those must be unique.
    public static let uniqueConstraint: DatabaseErrorReason = Self("uniqueConstraint")
    /// An object was deleted while a link with the delete rule `deny` protects it.
    public static let deniedDelete: DatabaseErrorReason = Self("deniedDelete")
    /// The write would wait for ever for another write that the same code has open.
    public static let deadlock: DatabaseErrorReason = Self("deadlock")
    /// More versions are being read than the configuration allows.
    public static let tooManyVersions: DatabaseErrorReason = Self("tooManyVersions")
    /// The migration would lose data, or its plan or its code has a mistake.
    public static let refusedMigration: DatabaseErrorReason = Self("refusedMigration")
    /// The file has a later schema version than the program.
    public static let newerSchemaVersion: DatabaseErrorReason = Self("newerSchemaVersion")
    /// The program's model classes cannot be stored as they are declared.
    public static let invalidModel: DatabaseErrorReason = Self("invalidModel")
    /// A setting, or the way that the program was built, is not supported.
    public static let unsupported: DatabaseErrorReason = Self("unsupported")
    /// Part of the file is not as it was written.
    public static let damaged: DatabaseErrorReason = Self("damaged")
    /// The encryption key is missing, is another file's, or was given for a file that is not encrypted.
    public static let wrongEncryptionKey: DatabaseErrorReason = Self("wrongEncryptionKey")

    /// The name of the reason.
    public let description: String

    private init(_ name: String) {
        description = name
    }
}
