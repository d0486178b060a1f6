/// Notices when the file has grown while one reader, which could not be rebased, stayed on the same old pages.
struct GrowthCheck {
    private static let leastGrowth: Int = 4 << 20
    /// Fewer commits than this grow a file by what they store, whoever is reading.
    private static let leastCommits: UInt64 = 16

    private var checkpoint: (version: UInt64, size: Int)?
    private var reportedVersion: UInt64?

    /// Call before each write. Returns a warning at most once for each old version.
    mutating func warning(for environment: Environment) -> String? {
        let version = environment.latestVersion
        let size = environment.extent.size
        let since = checkpoint ?? (version, size)
        checkpoint = since
        guard size - since.size >= Self.leastGrowth, version >= since.version + Self.leastCommits else { return nil }
        checkpoint = (version, size)
        guard let reader = environment.oldestReader,
            reader.version <= since.version, reader.version != reportedVersion
        else { return nil }
        reportedVersion = reader.version
        return "'\(environment.path)' has grown to \(size >> 20) MB while a reader in process \(reader.process) stays "
            + "\(version - reader.version) commits behind, which keeps space from being reused. "
            + "Refresh, invalidate or release idle Realms, and release old frozen objects."
    }
}
