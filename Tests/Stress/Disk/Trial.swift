import Foundation
import ObjectDBCore
import Synchronization

/// One run of a workload, on a disk that is watched and perhaps failing.
final class Trial: Sendable {
    private let directory: String
    private let monitor: DiskMonitor

    private init(directory: String, monitor: DiskMonitor) {
        self.directory = directory
        self.monitor = monitor
    }

    /// Runs `workload` on a copy of `start` in `directory`.
    static func run(_ workload: Workload, from start: DiskImage, in directory: String, fault: Fault? = nil) throws
        -> Recording
    {
        try start.write(to: directory)
        return try DiskMonitor.record(directory, fault: fault) { monitor in
            // An upgrade of the format is the one step whose failure is logged, and not thrown.
            let log = exchange(
                &Log.shared,
                with: Log(threshold: .warn) { _, message in if message.contains("upgrade") { _ = monitor.noteError() } }
            )
            defer { Log.shared = log }
            try workload.run(Trial(directory: directory, monitor: monitor))
        }
    }

    func path(_ file: String) -> String { "\(directory)/\(file)" }

    /// Runs `body`. If a failing call makes it throw, the error must be clear, and it must work once the disk does.
    func step<Result>(_ body: () throws -> Result) throws -> Result {
        // The second try meets a lasting fault in whatever state the first has left.
        for _ in 0..<2 {
            do {
                return try body()
            } catch  where !(error is Failure) && monitor.noteError() {
                let message = (error as? any LocalizedError)?.errorDescription ?? "\(error)"
                let misleads = ["damaged", "MDB_", "deleted", "not a database"].contains(where: message.contains)
                try require(message.contains(directory) && !misleads, "The error is not clear: \(message)")
            }
        }
        monitor.endFault()
        return try body()
    }

    func open(_ file: String, schemaVersion: UInt64 = 1, seed: String? = nil) throws -> Ledger {
        let ledger = try step { try Ledger(path: path(file), schemaVersion: schemaVersion, seed: seed.map(path)) }
        // A migration that threw may show all the same, and is sure to last only with the next commit.
        monitor.add(
            Acknowledgement(file: file, commit: ledger.last, schemaVersion: monitor.hasThrown ? 1 : schemaVersion))
        return ledger
    }

    func commit(_ count: Int, to ledger: Ledger) throws {
        for _ in 0..<count { acknowledge(try step(ledger.advance), of: ledger) }
    }

    /// Runs `body` on several threads at once, and throws the first error.
    func onThreads(_ count: Int, _ body: @escaping @Sendable () throws -> Void) throws {
        let errors = Mutex<[any Error]>([])
        let running = DispatchGroup()
        let note: @Sendable (any Error) -> Void = { error in errors.withLock { $0.append(error) } }
        for _ in 0..<count {
            running.enter()
            Thread {
                do { try body() } catch { note(error) }
                running.leave()
            }.start()
        }
        running.wait()
        if let error = errors.withLock({ $0.first }) { throw error }
    }

    /// Notes that no power cut may take away a file that has no commit yet.
    func expectToLast(_ file: String) {
        monitor.add(Acknowledgement(file: file, commit: 0, schemaVersion: 1))
    }

    /// Notes that the program has been told of commit `number`, so that no later power cut may take it away.
    func acknowledge(_ number: Int, of ledger: Ledger, in file: String? = nil) {
        let file = file ?? ledger.realm.configuration.fileURL?.lastPathComponent ?? ""
        monitor.add(Acknowledgement(file: file, commit: number, schemaVersion: ledger.schemaVersion))
    }
}
