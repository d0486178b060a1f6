import Foundation
import ObjectDBCore

extension Realm {
    /// A failure to open, read or write a database, with a code and a description of the cause.
    ///
    /// ```swift
    /// do {
    ///     try realm.write { realm.add(Dog(value: ["name": "Rex"])) }
    /// } catch Realm.Error.outOfDiskSpace {
    ///     print("The disk is full.")
    /// } catch let error as Realm.Error where error.reason == .duplicateKey {
    ///     print("There is a Rex already.")
    /// }
    /// ```
    public struct Error: Swift.Error, Equatable, CustomStringConvertible {
        /// The kinds of cause, with Realm's numbers.
        public enum Code: Int, Sendable {
            /// A cause with no code of its own, such as a broken constraint. The error's `reason` says which.
            case fail = 1
            /// The file could not be read or written.
            case fileAccess = 2
            /// The process may not use the file or its directory.
            case filePermissionDenied = 3
            /// Something is at the path already.
            case fileExists = 4
            /// The file, or its directory, does not exist.
            case fileNotFound = 5
            /// A code that is never thrown, and exists so that programs written for Realm compile.
            case fileFormatUpgradeRequired = 6
            /// The lock file was made by an incompatible build.
            case incompatibleLockFile = 8
            /// There is no room to map the file into memory.
            case addressSpaceExhausted = 9
            /// The model differs from the file, and needs a migration or a higher schema version.
            case schemaMismatch = 10
            /// The file is in use.
            case alreadyOpen = 12
            /// A value, a setting, a model or a query is not valid.
            case invalidInput = 13
            /// The file cannot grow.
            case outOfDiskSpace = 14
            /// A code that is never thrown, and exists so that programs written for Realm compile.
            case incompatibleSession = 15
            /// The file has a format that this release does not know.
            case unsupportedFileFormatVersion = 16
            /// A code that is never thrown, and exists so that programs written for Realm compile.
            case subscriptionFailed = 18
            /// A code that is never thrown, and exists so that programs written for Realm compile.
            case fileOperationFailed = 19
            /// The file is not a database, is damaged, or has another encryption key.
            case invalidDatabase = 20
            /// Realm's name for the code that is ``migrationRefused`` here.
            case incompatibleHistories = 21

            /// The file is whole and unchanged: bringing it to the model would lose data, break a rule or need a write.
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

        /// Whether both have the same code, file and description.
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
    /// Matches an error whose code is ``Code/fail``.
    public static let fail: Code = .fail
    /// Matches an error whose code is ``Code/fileAccess``.
    public static let fileAccess: Code = .fileAccess
    /// Matches an error whose code is ``Code/filePermissionDenied``.
    public static let filePermissionDenied: Code = .filePermissionDenied
    /// Matches an error whose code is ``Code/fileExists``.
    public static let fileExists: Code = .fileExists
    /// Matches an error whose code is ``Code/fileNotFound``.
    public static let fileNotFound: Code = .fileNotFound
    /// Matches an error whose code is ``Code/fileFormatUpgradeRequired``.
    public static let fileFormatUpgradeRequired: Code = .fileFormatUpgradeRequired
    /// Matches an error whose code is ``Code/incompatibleLockFile``.
    public static let incompatibleLockFile: Code = .incompatibleLockFile
    /// Matches an error whose code is ``Code/addressSpaceExhausted``.
    public static let addressSpaceExhausted: Code = .addressSpaceExhausted
    /// Matches an error whose code is ``Code/schemaMismatch``.
    public static let schemaMismatch: Code = .schemaMismatch
    /// Matches an error whose code is ``Code/alreadyOpen``.
    public static let alreadyOpen: Code = .alreadyOpen
    /// Matches an error whose code is ``Code/invalidInput``.
    public static let invalidInput: Code = .invalidInput
    /// Matches an error whose code is ``Code/outOfDiskSpace``.
    public static let outOfDiskSpace: Code = .outOfDiskSpace
    /// Matches an error whose code is ``Code/incompatibleSession``.
    public static let incompatibleSession: Code = .incompatibleSession
    /// Matches an error whose code is ``Code/unsupportedFileFormatVersion``.
    public static let unsupportedFileFormatVersion: Code = .unsupportedFileFormatVersion
    /// Matches an error whose code is ``Code/subscriptionFailed``.
    public static let subscriptionFailed: Code = .subscriptionFailed
    /// Matches an error whose code is ``Code/fileOperationFailed``.
    public static let fileOperationFailed: Code = .fileOperationFailed
    /// Matches an error whose code is ``Code/invalidDatabase``.
    public static let invalidDatabase: Code = .invalidDatabase
    /// Matches an error whose code is ``Code/incompatibleHistories``.
    public static let incompatibleHistories: Code = .incompatibleHistories
    /// Matches an error whose code is ``Code/migrationRefused``.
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
