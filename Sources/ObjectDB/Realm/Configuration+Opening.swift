import Foundation
import ObjectDBCore
internal import ObjectDBRealmFile

extension Realm.Configuration {
    /// Opens the database, after converting the file or the seed if Realm wrote it.
    func openDatabase() throws(DatabaseError) -> Database {
        do {
            return try openOwnDatabase()
        } catch {
            guard error.kind == .notADatabase, let path = fileURL?.path else { throw error }
            let conversion = Conversion(from: RealmFile.open, key: try key, progress: conversionProgress)
            let size = (try? FileManager.default.attributesOfItem(atPath: path))?[.size] as? Int ?? 0
            if let seed = seedFilePath?.path, size == 0 {
                try conversion.seed(path, from: seed)
            } else if !readOnly {
                try conversion.convert(at: path)
            } else if let copy = try conversion.openCopy(of: path) {
                return copy
            }
            // Someone else may have converted it meanwhile. If it is no Realm file either, this says so.
            return try openOwnDatabase()
        }
    }

    /// The schema version of the file, whichever database wrote it. Nil if it has none.
    func storedSchemaVersion() throws(DatabaseError) -> SchemaVersion? {
        guard let path = fileURL?.path, FileManager.default.fileExists(atPath: path) else { return nil }
        if Database.existing(at: location) == nil,
            let store = try Conversion(from: RealmFile.open, key: key).store(at: path)
        {
            return store.model?.version
        }
        return try Session(database: openOwnDatabase()).schema.version
    }

    private func openOwnDatabase() throws(DatabaseError) -> Database {
        let creating = fileURL == nil || !readOnly || seedFilePath != nil
        func open() throws(DatabaseError) -> Database {
            try Database.open(
                location, creating: creating, seed: seedFilePath?.path, maximumSize: maximumFileSize, key: key)
        }
        guard let fileURL else { return try open() }
        try compactIfWanted()
        do {
            return try open()
        } catch {
            let directory = ProgramDirectory.current.url.path
            guard error.kind == .fileNotFound, creating, fileURL.deletingLastPathComponent().path == directory else {
                throw error
            }
            // If this fails, the second try says so, with the path.
            try? FileManager.default.createDirectory(
                atPath: directory, withIntermediateDirectories: true, attributes: [.posixPermissions: 0o700])
            return try open()
        }
    }
}
