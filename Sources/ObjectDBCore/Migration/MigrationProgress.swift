package struct MigrationProgress: Sendable {
    /// The version that the running stage leads to.
    package var version: SchemaVersion
    /// An estimate that never falls. It is one only when the migration is committed.
    package var fractionCompleted: Double
}

/// Turns the rows that a migration visits into reports of its progress.
///
/// No one knows beforehand what the program's code will visit, so a stage is expected to visit each row once.
final class ProgressMeter {
    private let report: ((MigrationProgress) -> Void)?
    private var progress: MigrationProgress?
    /// The part of the whole that the running stage stands for.
    private var share: Range<Double> = 0..<1
    private var expectedRows: Int = 0
    private var visitedRows: Int = 0

    init(report: ((MigrationProgress) -> Void)?) {
        self.report = report
    }

    func beginStage(_ position: Int, of count: Int, leadingTo version: SchemaVersion, rows: Int) {
        share = Double(position) / Double(count)..<Double(position + 1) / Double(count)
        progress = MigrationProgress(version: version, fractionCompleted: share.lowerBound)
        expectedRows = rows
        visitedRows = 0
        advance(to: share.lowerBound)
    }

    /// Visits the table's rows below `limit`, while they live and the write can still succeed.
    func visitRows<Failure>(of table: Table, below limit: RowKey = .max, _ visit: (RowKey) throws(Failure) -> Void)
        throws(Failure)
    {
        let write = table.catalog.store.openWrite
        expectedRows = max(expectedRows, visitedRows + table.count)
        var next: Chunk.Number = 0
        while let (number, live) = table.nextChunk(from: next) {
            for slot in live {
                let row = Chunk.row(number, slot: slot)
                guard row < limit, write.error == nil else { return }
                if table.contains(row) { try visit(row) }
            }
            next = number + 1
            visitedRows += live.count
            let visited = Double(visitedRows) / Double(max(expectedRows, visitedRows) + 1)
            advance(to: share.lowerBound + visited * (share.upperBound - share.lowerBound))
        }
    }

    /// Call after the commit. It reports nothing if no stage ran.
    func finish() {
        advance(to: 1)
    }

    private func advance(to fraction: Double) {
        guard var progress = progress else { return }
        progress.fractionCompleted = max(progress.fractionCompleted, fraction)
        self.progress = progress
        report?(progress)
    }
}
