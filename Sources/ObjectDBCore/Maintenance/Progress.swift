/// Told now and then how much of a long job is done, from 0 to 1.
package typealias ProgressHandler = (Double) -> Void

/// Counts the steps of a job, and reports each hundredth of them.
package struct ProgressCounter {
    private let total: Int
    private let report: ProgressHandler?
    private let share: ClosedRange<Double>
    private var done: Int = 0
    private var nextReport: Int = 0

    /// - Parameter share: The part of the whole job that these steps are.
    package init(total: Int, report: ProgressHandler?, share: ClosedRange<Double> = 0...1) {
        self.total = max(total, 1)
        self.report = report
        self.share = share
    }

    package mutating func advance(by steps: Int = 1) {
        done += steps
        guard done >= nextReport else { return }
        nextReport = done + total / 100
        report?(share.lowerBound + min(1, Double(done) / Double(total)) * (share.upperBound - share.lowerBound))
    }
}
