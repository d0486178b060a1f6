import Foundation
import ObjectDBCore

/// Threads for the slow part of opening: one for each file that is being opened, and only for as long as that takes.
///
/// Opening may wait for the write lock. On Dispatch's workers, of which there are few, many files could stop them all.
enum Openers {
    private typealias Job = @Sendable () -> Void

    /// A file has an entry while it has a thread.
    private static let jobs: Guarded<[String: [Job]]> = Guarded([:])

    /// Runs `job` after the others for the same file.
    static func run(for file: String, _ job: @escaping @Sendable () -> Void) {
        let isFirst = jobs.withLock { jobs in
            defer { jobs[file, default: []].append(job) }
            return jobs[file] == nil
        }
        guard isFirst else { return }
        let thread = Thread {
            while let batch = takeJobs(for: file) {
                for job in batch { job() }
            }
        }
        thread.name = "ObjectDB opener"
        // It runs the program's migration, which has a main thread's stack to count on.
        thread.stackSize = 8 << 20
        thread.start()
    }

    private static func takeJobs(for file: String) -> [Job]? {
        jobs.withLock { jobs in
            guard let batch = jobs.removeValue(forKey: file), !batch.isEmpty else { return nil }
            jobs[file] = []
            return batch
        }
    }
}
