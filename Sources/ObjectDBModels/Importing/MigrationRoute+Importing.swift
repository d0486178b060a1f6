import ObjectDBCore

#if CoreDataImport
    internal import ObjectDBCoreData
#endif

extension MigrationRoute {
    /// Opens a store's file, after converting it if SwiftData or Core Data wrote it.
    func openDatabase(of configuration: ModelConfiguration, isReadOnly: Bool) throws -> Database {
        let (path, key) = (configuration.url.path, try configuration.encryptionKey.map(EncryptionKey.init))
        do {
            return try Database.open(.file(path: path), creating: !isReadOnly, key: key)
        } catch  where error.kind == .notADatabase {
            var refusal: SwiftDataError?
            let conversion = Conversion(
                from: { file, _ throws(DatabaseError) in try translation(of: file, refusal: &refusal) }, key: key,
                progress: configuration.conversionProgress)
            if !isReadOnly {
                try conversion.convert(at: path)
            } else if let store = try conversion.store(at: path) {
                return try conversion.openCopy(of: store, from: path)
            }
            if let refusal { throw refusal }
            // Someone else may have converted it meanwhile. If it is no such store either, this says so.
            return try Database.open(.file(path: path), creating: false, key: key)
        }
    }

    /// - Parameter refusal: Set if the file is a store of no version that the program knows.
    private func translation(of file: ForeignFile, refusal: inout SwiftDataError?) throws(DatabaseError)
        -> (any ForeignStore)?
    {
        #if CoreDataImport
            guard let store = try CoreDataStore(file) else { return nil }
            let outcome = try translation(of: store)
            if case .failure(let error) = outcome { refusal = error }
            return try? outcome.get()
        #else
            guard try file.isSQLite else { return nil }
            throw .needsCoreDataImport(file.path)
        #endif
    }
}
