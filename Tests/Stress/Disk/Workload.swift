import Foundation
import ObjectDBCore

/// Something that a program does to its files. Power cuts and failing calls are tried on each of ``all``.
///
/// A workload only has to say what happens. Every file whose name ends in `.realm` is taken for a ``Ledger``, and must
/// afterwards be whole, pass `check`, hold what the ``Trial`` has acknowledged, and take another commit.
struct Workload: Sendable {
    let name: String
    /// The ledgers that are on the disk at the start.
    var files: [String] = ["a.realm"]
    var format: FileFormat = .current
    /// It may use several threads. Whatever can meet a failing call goes through the trial, and all is closed at its end.
    let run: @Sendable (Trial) throws -> Void

    static let all: [Workload] = [
        Workload(name: "creation", files: []) { trial in
            try trial.commit(2, to: trial.open("a.realm"))
        },
        Workload(name: "seeding", files: ["seed"]) { trial in
            try trial.commit(1, to: trial.open("a.realm", seed: "seed"))
        },
        Workload(name: "writing") { trial in
            try trial.commit(3, to: trial.open("a.realm"))
            try trial.commit(1, to: trial.open("a.realm"))
        },
        Workload(name: "writing beside a reader") { trial in
            let ledger = try trial.open("a.realm")
            let frozen = Ledger(realm: ledger.realm.freeze())
            try trial.commit(3, to: ledger)
            try frozen.verify()
        },
        Workload(name: "writing beside a reader that is rebased") { trial in
            let ledger = try trial.open("a.realm")
            let frozen = Ledger(realm: ledger.realm.freeze())
            try trial.commit(36, to: ledger)
            try frozen.verify()
        },
        Workload(name: "sharing flushes") { trial in
            let ledger = try trial.open("a.realm")
            try trial.onThreads(4) { try trial.commit(3, to: trial.open("a.realm")) }
            try trial.commit(1, to: ledger)
        },
        Workload(name: "migration") { trial in
            try trial.commit(1, to: trial.open("a.realm", schemaVersion: 2))
        },
        Workload(name: "upgrading the format", format: .first) { trial in
            try trial.commit(2, to: trial.open("a.realm"))
        },
        Workload(name: "converting a Realm file", files: [RealmSample.file]) { trial in
            trial.expectToLast(RealmSample.file)
            try trial.commit(1, to: trial.open(RealmSample.file, schemaVersion: RealmSample.schemaVersion))
        },
        Workload(name: "compaction") { trial in
            try trial.step { try compact(trial.path("a.realm")) }
            try trial.commit(2, to: trial.open("a.realm"))
        },
        Workload(name: "backup") { trial in
            let ledger = try trial.open("a.realm")
            try trial.step {
                // A disk that failed to sync the copy's name may have failed to remove it too.
                unlink(trial.path("copy.realm"))
                try ledger.realm.writeCopy(
                    toFile: URL(filePath: trial.path("copy.realm")), encryptionKey: Encryption.keyData)
            }
            trial.acknowledge(ledger.last, of: ledger, in: "copy.realm")
            try trial.commit(1, to: ledger)
        },
    ]

    /// Makes the files that the workload starts with.
    func prepare(in directory: String) throws -> DiskImage {
        try DiskImage().write(to: directory)
        for file in files {
            guard file != RealmSample.file else {
                try RealmSample.write(to: "\(directory)/\(file)")
                continue
            }
            try makeFile(at: "\(directory)/\(file)", in: format) {
                let ledger = try Ledger(path: "\(directory)/\(file)")
                // By then, commits reuse the pages of earlier ones.
                for _ in 0..<42 + lrand48() % 11 { try ledger.advance() }
            }
        }
        return try DiskImage(of: directory)
    }
}
