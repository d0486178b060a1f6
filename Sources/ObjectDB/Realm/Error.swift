import Foundation
import ObjectDBCore

extension Realm {
    /// What opening and writing throw. Match a cause with `catch Realm.Error.fileNotFound`.
    public struct Error: Swift.Error, Equatable, CustomStringConvertible {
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

            public static func ~= (code: Code, error: any Swift.Error) -> Bool { (error as? Error)?.code == code }
        }

        public let code: Code
        /// The file concerned, if there is one.
        public let fileURL: URL?
        /// The cause, with the class, property and value where they matter.
        public let description: String

        init(_ error: DatabaseError, fileURL: URL? = nil) {
            code = Code(error.kind)
            self.fileURL = fileURL
            description = error.message
        }

        /// Makes an error for a program to throw itself. Of `userInfo`, it keeps the description and the file path.
        public init(_ code: Code, userInfo: [String: Any] = [:]) {
            self.code = code
            fileURL = (userInfo[NSFilePathErrorKey] as? String).map { URL(filePath: $0) }
            description = userInfo[NSLocalizedDescriptionKey] as? String ?? "Realm error \(code.rawValue) (\(code))"
        }

        public var userInfo: [String: Any] {
            var info: [String: Any] = [NSLocalizedDescriptionKey: description]
            info[NSFilePathErrorKey] = fileURL?.path
            return info
        }

        /// Runs `body`, and turns the engine's errors into this type. The program's own pass through.
        static func translating<Result>(fileURL: @autoclosure () -> URL?, _ body: () throws -> Result) throws -> Result
        {
            do {
                return try body()
            } catch let error as DatabaseError {
                throw Error(error, fileURL: fileURL())
            }
        }
    }
}

extension Realm.Error {
    public static let fail: Code = .fail
    public static let fileAccess: Code = .fileAccess
    public static let filePermissionDenied: Code = .filePermissionDenied
    public static let fileExists: Code = .fileExists
    public static let fileNotFound: Code = .fileNotFound
    public static let fileFormatUpgradeRequired: Code = .fileFormatUpgradeRequired
    public static let incompatibleLockFile: Code = .incompatibleLockFile
    public static let addressSpaceExhausted: Code = .addressSpaceExhausted
    public static let schemaMismatch: Code = .schemaMismatch
    public static let alreadyOpen: Code = .alreadyOpen
    public static let invalidInput: Code = .invalidInput
    public static let outOfDiskSpace: Code = .outOfDiskSpace
    public static let incompatibleSession: Code = .incompatibleSession
    public static let unsupportedFileFormatVersion: Code = .unsupportedFileFormatVersion
    public static let subscriptionFailed: Code = .subscriptionFailed
    public static let fileOperationFailed: Code = .fileOperationFailed
    public static let invalidDatabase: Code = .invalidDatabase
    public static let incompatibleHistories: Code = .incompatibleHistories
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
        case .notADatabase, .damaged: self = .invalidDatabase
        case .unsupportedFormat: self = .unsupportedFileFormatVersion
        case .incompatibleLockFile: self = .incompatibleLockFile
        case .schemaMismatch: self = .schemaMismatch
        case .invalidValue, .invalidQuery: self = .invalidInput
        case .invalidSchema, .schemaVersion, .migration, .constraint, .deadlock, .unsupported: self = .fail
        }
    }
}
