import ObjectDBCore

/// Why a value or a property cannot be converted, as the end of a sentence. Whoever catches it says which one that is.
package struct Misfit: Error, CustomStringConvertible {
    package let description: String

    package init(_ cause: String) {
        description = cause
    }
}

extension CoreDataStore {
    func damage(_ cause: String) -> DatabaseError { .damagedStore(at: path, cause) }

    /// The error for a layout that is not known, and that would have to be guessed.
    func unknown(_ cause: String) -> DatabaseError {
        DatabaseError(.unsupportedFormat, "Cannot convert the store '\(path)': \(cause).")
    }

    /// The error for a store that another model wrote than the one that it is read with.
    package func mismatch(_ cause: String) -> DatabaseError {
        DatabaseError(.schemaMismatch, "Cannot convert the store '\(path)': \(cause).")
    }
}

extension DatabaseError {
    static func damagedStore(at path: String, _ cause: String) -> DatabaseError {
        DatabaseError(.damaged, "Cannot read the store '\(path)', which is damaged or cut short: \(cause).")
    }
}
