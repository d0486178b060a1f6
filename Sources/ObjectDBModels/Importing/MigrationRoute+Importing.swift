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

    #if CoreDataImport
        /// Reads a store as the release that wrote it, from which its migration then starts.
        /// - Parameter refusal: Set if the store is of no version that the program knows.
        private func translation(of file: ForeignFile, refusal: inout SwiftDataError?) throws(DatabaseError)
            -> (any ForeignStore)?
        {
            guard let store = try CoreDataStore(file) else { return nil }
            // This is also what SwiftData records for an app that has no versions.
            let declared = store.version == SchemaVersion(1) ? nil : store.version
            if let declared, let error = backwardMigration(from: declared, at: file.path) {
                refusal = error
                return nil
            }
            guard !releases.isEmpty else {
                var translation = try StoreMatch(store, as: target).translation
                if !isVersioned { translation.model?.version = declared ?? SchemaVersion(0) }
                return translation
            }
            var matches: [(version: SchemaVersion, match: StoreMatch)] = []
            var reasons: [String] = []
            for release in releases + (releases.contains { Set($0.classes) == Set(target.classes) } ? [] : [target]) {
                do {
                    let match = try StoreMatch(store, as: release)
                    matches.append((release.model.version, match))
                    reasons.append("As version \(release.model.version): " + match.changes.joined(separator: " "))
                } catch  where error.kind == .schemaMismatch {
                    reasons.append("As version \(release.model.version): \(error.message)")
                }
            }
            let found =
                matches.first { $0.version == declared } ?? matches.first(where: \.match.changes.isEmpty)
                ?? matches.first { $0.version == store.version }
            if found == nil {
                refusal = SwiftDataError.unknownSchema.because(
                    (["The store matches no version of the migration plan."] + reasons).joined(separator: "\n- "))
            }
            return found?.match.translation
        }
    #else
        private func translation(of file: ForeignFile, refusal: inout SwiftDataError?) throws(DatabaseError)
            -> (any ForeignStore)?
        {
            guard try file.isSQLite else { return nil }
            throw .needsCoreDataImport(file.path)
        }
    #endif
}
