import Foundation
import ObjectDBCore

extension Realm {
    /// What opening and writing throw. Match a cause with `catch Realm.Error.fileNotFound`.
    public struct Error: Swift.Error, Equatable, CustomStringConvertible {
        /// The causes, with Realm's numbers. Each is described at the constant of its name, such as ``fileNotFound``.
        public enum Code: Int, Sendable {
            case fail = 1
            case fileAccess = 2
            case filePermissionDenied = 3
            case fileExists = 4
            case fileNotFound = 5
            case fileFormatUpgradeRequired = 6
            case incompatibleLockFile = 8
            case addressSpaceExhausted = 9
            case schemaMismatch = 10
            case alreadyOpen = 12
            case invalidInput = 13
            case outOfDiskSpace = 14
            case incompatibleSession = 15
            case unsupportedFileFormatVersion = 16
            case subscriptionFailed = 18
            case fileOperationFailed = 19
            case invalidDatabase = 20
            case incompatibleHistories = 21

            /// The file is whole, but was not brought to the program's model.
            ///
            /// A new case would break every exhaustive `switch`, so this names one that nothing else throws.
            public static let migrationRefused: Code = .incompatibleHistories

            /// Lets `catch` match an error by its code.
            public static func ~= (code: Code, error: any Swift.Error) -> Bool { (error as? Error)?.code == code }
        }

        /// The kind of cause.
        public let code: Code
        /// The exact cause, where the code covers several, such as a duplicate key or a deadlock.
        public let reason: DatabaseErrorReason?
        /// The file concerned, if there is one.
        public let fileURL: URL?
        /// The cause, with the class, property and value where they matter.
        public let description: String

        init(_ error: DatabaseError, fileURL: URL? = nil, isOpening: Bool = false) {
            code = isOpening ? Code(opening: error.kind) : Code(error.kind)
            reason = error.reason
            self.fileURL = fileURL
            description = error.message
        }

        /// Makes an error for a program to throw itself. Of `userInfo`, it keeps the description and the file path.
        public init(_ code: Code, userInfo: [String: Any] = [:]) {
            self.code = code
            reason = nil
            fileURL = (userInfo[NSFilePathErrorKey] as? String).map { URL(filePath: $0) }
            description = userInfo[NSLocalizedDescriptionKey] as? String ?? "Realm error \(code.rawValue) (\(code))"
        }

        /// The description and the file path, under Foundation's keys.
        public var userInfo: [String: Any] {
            var info: [String: Any] = [NSLocalizedDescriptionKey: description]
            info[NSFilePathErrorKey] = fileURL?.path
            return info
        }

        /// Compares the code, the file and the description.
        public static func == (left: Error, right: Error) -> Bool {
            left.code == right.code && left.fileURL == right.fileURL && left.description == right.description
        }

        /// Runs `body`, and turns the engine's errors into this type. The program's own pass through.
        static func translating<Result>(
            fileURL: @autoclosure () -> URL?, isOpening: Bool = false, _ body: () throws -> Result
        ) throws -> Result {
            do {
                return try body()
            } catch let error as DatabaseError {
                throw Error(error, fileURL: fileURL(), isOpening: isOpening)
            }
        }
    }
}

extension Realm.Error {
    /// A cause with no code of its own, such as a broken constraint. The error's `reason` says which.
    public static let fail: Code = .fail
    /// The file could not be read or written.
    public static let fileAccess: Code = .fileAccess
    /// The process may not use the file or its directory.
    public static let filePermissionDenied: Code = .filePermissionDenied
    /// Something is at the path already.
    public static let fileExists: Code = .fileExists
    /// The file, or its directory, does not exist.
    public static let fileNotFound: Code = .fileNotFound
    /// Never thrown. It is here so that code written for Realm compiles.
    public static let fileFormatUpgradeRequired: Code = .fileFormatUpgradeRequired
    /// The lock file was made by an incompatible build.
    public static let incompatibleLockFile: Code = .incompatibleLockFile
    /// There is no room to map the file into memory.
    public static let addressSpaceExhausted: Code = .addressSpaceExhausted
    /// The model differs from the file, and needs a migration.
    public static let schemaMismatch: Code = .schemaMismatch
    /// The file is in use.
    public static let alreadyOpen: Code = .alreadyOpen
    /// A value, a setting, a model or a query is not valid.
    public static let invalidInput: Code = .invalidInput
    /// The file cannot grow.
    public static let outOfDiskSpace: Code = .outOfDiskSpace
    /// Never thrown.
    public static let incompatibleSession: Code = .incompatibleSession
    /// The file has a format that this release does not know.
    public static let unsupportedFileFormatVersion: Code = .unsupportedFileFormatVersion
    /// Never thrown.
    public static let subscriptionFailed: Code = .subscriptionFailed
    /// Never thrown.
    public static let fileOperationFailed: Code = .fileOperationFailed
    /// The file is not a database, or is damaged.
    public static let invalidDatabase: Code = .invalidDatabase
    /// Realm's name for the code that is ``migrationRefused`` here.
    public static let incompatibleHistories: Code = .incompatibleHistories
    /// The file is whole and unchanged: bringing it to the model would lose data, break a rule or need a write.
    public static let migrationRefused: Code = .migrationRefused

    /// An error for a program's own use, when a call gave it neither a result nor an error.
    public static let callFailed: Realm.Error = Realm.Error(.fail, userInfo: [NSLocalizedDescriptionKey: "Call failed"])
}

extension Realm.Error: LocalizedError, CustomNSError {
    public static var errorDomain: String { "io.realm" }

    public var errorCode: Int { code.rawValue }

    public var errorUserInfo: [String: Any] { userInfo }

    public var errorDescription: String? { description }
}

extension Realm.Error.Code {
    fileprivate init(_ kind: DatabaseError.Kind) {
        switch kind {
        case .fileNotFound: self = .fileNotFound
        case .fileExists: self = .fileExists
        case .alreadyOpen: self = .alreadyOpen
        case .permissionDenied: self = .filePermissionDenied
        case .fileAccess: self = .fileAccess
        case .outOfSpace: self = .outOfDiskSpace
        case .addressSpaceExhausted: self = .addressSpaceExhausted
        case .notADatabase, .damaged, .wrongKey: self = .invalidDatabase
        case .unsupportedFormat: self = .unsupportedFileFormatVersion
        case .incompatibleLockFile: self = .incompatibleLockFile
        case .schemaMismatch: self = .schemaMismatch
        case .invalidValue, .invalidQuery: self = .invalidInput
        case .migration: self = .migrationRefused
        case .invalidSchema, .newerSchemaVersion, .unsupported: self = .fail
        case .duplicateKey, .uniqueConstraint, .deniedDelete, .deadlock, .tooManyVersions: self = .fail
        }
    }

    /// Apps erase a file that fails to open with `fail`, so only a newer schema version gets it, as Realm promises.
    fileprivate init(opening kind: DatabaseError.Kind) {
        switch kind {
        case .duplicateKey, .uniqueConstraint, .deniedDelete: self = .migrationRefused
        case .deadlock, .tooManyVersions: self = .alreadyOpen
        case .invalidSchema, .unsupported: self = .invalidInput
        default: self.init(kind)
        }
    }
}
