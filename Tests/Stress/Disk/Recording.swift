import Foundation

typealias Inode = UInt64

/// A file holds this commit or a later one, at this schema version or a later one.
struct Acknowledgement {
    let file: String
    let commit: Int
    let schemaVersion: UInt64
}

/// What a workload did to a directory, in order.
struct Recording {
    enum Event {
        /// Names that came to mean another file, or with nil none, all at once.
        case naming([String: Inode?])
        /// What the pages of a file hold after a write, by their numbers. The last page of a file may be short.
        case write(Inode, pages: [Int: [UInt8]])
        /// - Parameter pages: Nil for the whole file.
        case sync(Inode, pages: Set<Int>?, succeeded: Bool)
        case directorySync
        case acknowledgement(Acknowledgement)
    }

    struct Call {
        let name: String
        let writes: Bool
    }

    /// What was on the disk before.
    var start: SimulatedDisk
    var events: [Event] = []
    /// The calls that could have been made to fail.
    var calls: [Call] = []
    var hasFailedSync: Bool = false
    var hasThrown: Bool = false

    /// Cuts the power once after each of `count` events, evenly spread, and verifies what is left in `directory`.
    /// - Parameter syncs: False for a disk that ignores them.
    func cutPower(times count: Int, in directory: String, syncs: Bool = true) throws {
        let shift = lrand48() % events.count
        var moments = (0..<count).map { ($0 * events.count + shift) / count }[...]
        var disk = start
        for (moment, event) in events.enumerated() {
            if syncs || !event.isSync { disk.apply(event) }
            while moments.first == moment {
                moments.removeFirst()
                try disk.imageAfterPowerCut().write(to: directory)
                try failing(as: "A power cut after event \(moment + 1) of \(events.count)") {
                    try verifyLedgers(in: directory, against: disk.acknowledgements)
                }
            }
        }
    }

    /// The disk once all has happened.
    var end: SimulatedDisk { events.reduce(into: start) { $0.apply($1) } }
}

extension Recording.Event {
    fileprivate var isSync: Bool {
        switch self {
        case .sync, .directorySync: true
        case .naming, .write, .acknowledgement: false
        }
    }
}
