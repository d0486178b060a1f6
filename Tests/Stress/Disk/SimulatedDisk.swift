import Foundation

/// A disk that promises no more than POSIX does: what has been synced stays, and any part of the rest may be lost.
struct SimulatedDisk {
    static let pageSize: Int = 4096
    private static let sectorSize: Int = 512

    private typealias Page = (number: Int, bytes: [UInt8])

    private struct File {
        /// What a program reads.
        var cached: [UInt8] = []
        var durable: [UInt8] = []
        /// Oldest first. A page that was written twice may reach the disk in either state.
        var unsynced: [Page] = []
    }

    private var files: [Inode: File] = [:]
    private var durableNames: [String: Inode]
    private var unsyncedNamings: [[String: Inode?]] = []
    private(set) var acknowledgements: [Acknowledgement] = []

    init(_ image: DiskImage, inodes: [String: Inode]) {
        durableNames = inodes
        for (name, inode) in inodes {
            files[inode] = image.files[name].map { File(cached: $0, durable: $0) }
        }
    }

    mutating func apply(_ event: Recording.Event) {
        switch event {
        case .naming(let changes):
            unsyncedNamings.append(changes)
        case .directorySync:
            durableNames = names(after: exchange(&unsyncedNamings, with: []))
        case .write(let inode, let pages):
            for (number, bytes) in pages.sorted(by: { $0.key < $1.key }) {
                Self.store(bytes[...], at: number * Self.pageSize, in: &files[inode, default: File()].cached)
                files[inode]?.unsynced.append((number, bytes))
            }
        case .sync(let inode, let pages, let succeeded):
            guard var file = files.removeValue(forKey: inode) else { return }
            let synced = file.unsynced.filter { pages?.contains($0.number) ?? true }
            file.unsynced.removeAll { pages?.contains($0.number) ?? true }
            // Linux marks the pages as clean even if it could not write them, so a later sync does not make up for it.
            Self.store(synced, in: &file.durable, chance: succeeded ? 1 : 0.5)
            files[inode] = file
        case .acknowledgement(let acknowledgement):
            acknowledgements.append(acknowledgement)
        }
    }

    /// What a program sees while the power stays on.
    var image: DiskImage {
        DiskImage(files: names(after: unsyncedNamings).mapValues { files[$0]?.cached ?? [] })
    }

    /// What was synced, with a random part of the rest.
    func imageAfterPowerCut() -> DiskImage {
        // Even odds alone would hardly ever lose just one page, or keep just one.
        let chance = [0.1, 0.5, 0.9][lrand48() % 3]
        var image = DiskImage()
        for (name, inode) in names(after: unsyncedNamings.filter { _ in drand48() < 0.5 }).sorted(by: <) {
            var file = files[inode] ?? File()
            Self.store(file.unsynced, in: &file.durable, chance: chance)
            image.files[name] = file.durable
        }
        return image
    }

    private func names(after namings: [[String: Inode?]]) -> [String: Inode] {
        var names = durableNames
        for (name, inode) in namings.joined() { names[name] = inode }
        return names
    }

    /// Stores each page with that chance. Unless it is certain, one page in four is torn into sectors that each have it.
    private static func store(_ pages: [Page], in contents: inout [UInt8], chance: Double) {
        for (number, bytes) in pages {
            let step = chance < 1 && lrand48() % 4 == 0 ? sectorSize : pageSize
            for start in stride(from: 0, to: bytes.count, by: step) where drand48() < chance {
                store(bytes[start...].prefix(step), at: number * pageSize + start, in: &contents)
            }
        }
    }

    private static func store(_ bytes: ArraySlice<UInt8>, at offset: Int, in contents: inout [UInt8]) {
        contents += [UInt8](repeating: 0, count: max(0, offset + bytes.count - contents.count))
        contents.replaceSubrange(offset..<offset + bytes.count, with: bytes)
    }
}
