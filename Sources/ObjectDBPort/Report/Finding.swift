/// Something that the user must look at.
struct Finding: Hashable {
    enum Severity {
        /// A file or a model class was left as it is.
        case error
        case warning
    }

    let severity: Severity
    let offset: Int
    let message: String
    /// What the summary calls it, if it keeps the file from Linux.
    var blocker: String?
    /// Whether it gets a line of the report. If not, it counts only for the summary.
    var isListed: Bool = true
}
