import ObjectDBCore

/// A failure to open, fetch or save. Errors are equal when they are of one kind, and `description` names the cause.
///
/// ```swift
/// do {
///     try context.save()
/// } catch SwiftDataError.modelValidationFailure {
///     context.rollback()
/// }
/// ```
public struct SwiftDataError: Error, Hashable, CustomStringConvertible, LocalizedError {
    private enum Kind: Hashable {
        case loadIssue, backwardMigration, unknownSchema, configuration, validation, missingContext, access
        /// One of Apple's that is never thrown here.
        case unused(String)
    }

    /// A store could not be opened or migrated.
    public static let loadIssueModelContainer: SwiftDataError = SwiftDataError(.loadIssue)
    /// The file is of a later version than the program's schema.
    public static let backwardMigration: SwiftDataError = SwiftDataError(.backwardMigration)
    /// The file matches no version of the migration plan.
    public static let unknownSchema: SwiftDataError = SwiftDataError(.unknownSchema)
    /// A model type is not in the container's schema.
    public static let configurationSchemaNotFoundInContainerSchema: SwiftDataError = SwiftDataError(.configuration)
    /// The changes break a constraint, a delete rule or a limit.
    public static let modelValidationFailure: SwiftDataError = SwiftDataError(.validation)
    /// The context can no longer be used.
    public static let missingModelContext: SwiftDataError = SwiftDataError(.missingContext)
    /// The file could not be read or written.
    public static let storeAccessFailure: SwiftDataError = SwiftDataError(.access)

    /// An error that is never thrown, since what the engine cannot run is evaluated in memory.
    public static let unsupportedPredicate: SwiftDataError = SwiftDataError(.unused("unsupportedPredicate"))
    /// An error that is never thrown, since any key path can be read in memory.
    public static let unsupportedKeyPath: SwiftDataError = SwiftDataError(.unused("unsupportedKeyPath"))
    /// An error that is never thrown, since what the engine cannot sort is sorted in memory.
    public static let unsupportedSortDescriptor: SwiftDataError = SwiftDataError(.unused("unsupportedSortDescriptor"))
    /// An error that is never thrown, since unsaved objects have identifiers too.
    public static let sortingPendingChangesWithIdentifiers: SwiftDataError = SwiftDataError(
        .unused("sortingPendingChangesWithIdentifiers"))
    /// An error that is never thrown, since a batched fetch can include unsaved changes.
    public static let includePendingChangesWithBatchSize: SwiftDataError = SwiftDataError(
        .unused("includePendingChangesWithBatchSize"))

    public private(set) var description: String
    /// The exact cause, where the kind covers several, such as a denied delete or a deadlock.
    public private(set) var reason: DatabaseErrorReason?
    private let kind: Kind

    private init(_ kind: Kind) {
        self.kind = kind
        description = if case .unused(let name) = kind { "SwiftDataError.\(name)" } else { "SwiftDataError.\(kind)" }
    }

    public var errorDescription: String? { description }

    public static func == (left: SwiftDataError, right: SwiftDataError) -> Bool { left.kind == right.kind }

    /// Lets `catch` match an error by its kind.
    public static func ~= (pattern: SwiftDataError, error: any Error) -> Bool { error as? SwiftDataError == pattern }

    public func hash(into hasher: inout Hasher) {
        hasher.combine(kind)
    }

    /// An error of this kind that names its cause.
    func because(_ message: String, reason: DatabaseErrorReason? = nil) -> SwiftDataError {
        var error = self
        error.description = message
        error.reason = reason
        return error
    }

    /// Runs `body`, and translates the engine's errors. The program's own pass through.
    /// - Parameter kind: What to throw, if not the kind that fits a fetch or a save.
    static func translating<Result>(as kind: SwiftDataError? = nil, _ body: () throws -> Result) throws -> Result {
        do {
            return try body()
        } catch let error as DatabaseError {
            let isInData = error.breaksRule || error.kind == .invalidValue
            throw (kind ?? (isInData ? .modelValidationFailure : .storeAccessFailure))
                .because(error.message, reason: error.reason)
        }
    }
}
