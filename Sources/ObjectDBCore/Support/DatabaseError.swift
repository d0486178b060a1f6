/// Every failure that the engine reports. Each API translates it into its own error type.
package struct DatabaseError: Error, CustomStringConvertible, Sendable {
    package enum Kind: Sendable {
        // The environment.
        case fileNotFound, fileExists, alreadyOpen, permissionDenied, fileAccess, outOfSpace, addressSpaceExhausted
        case notADatabase, damaged, unsupportedFormat, incompatibleLockFile, wrongKey

        // The schema.
        case invalidSchema, schemaMismatch, newerSchemaVersion, migration

        // The data, and what was asked of it.
        case duplicateKey, uniqueConstraint, deniedDelete, invalidValue, invalidQuery
        case deadlock, tooManyVersions, unsupported
    }

    package let kind: Kind
    /// Whole sentences that name the cause, fit to show to a programmer as they are.
    package let message: String

    package init(_ kind: Kind, _ message: String) {
        self.kind = kind
        self.message = message
    }

    package init(_ kind: Kind, _ heading: String, list: [String]) {
        self.init(kind, ([heading] + list).joined(separator: "\n- "))
    }

    package var description: String { message }

    /// What both APIs tell a program about the kinds that share a code.
    package var reason: DatabaseErrorReason? {
        switch kind {
        case .duplicateKey: .duplicateKey
        case .uniqueConstraint: .uniqueConstraint
        case .deniedDelete: .deniedDelete
        case .deadlock: .deadlock
        case .tooManyVersions: .tooManyVersions
        case .migration: .refusedMigration
        case .newerSchemaVersion: .newerSchemaVersion
        case .invalidSchema: .invalidModel
        case .unsupported: .unsupported
        case .damaged: .damaged
        case .wrongKey: .wrongEncryptionKey
        default: nil
        }
    }

    /// Whether the data breaks a key, a unique constraint or a delete rule.
    package var breaksRule: Bool { [.duplicateKey, .uniqueConstraint, .deniedDelete].contains(kind) }
}
