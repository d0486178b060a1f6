import Foundation

/// The README's picture: a bar for each basic case, as long as ObjectDB's figure is beside SQLite's.
struct Chart {
    private static let cases: [String] = [
        "live", "sum", "filter", "top", "contains", "update", "values", "insert", "sort", "delete", "lookup",
        "file size",
        "enumerate", "range", "commit",
    ]
    private static let labelWidth: Int = 80
    private static let rowHeight: Int = 20
    /// The length of a bar that equals SQLite's. One of more than twice that is cut.
    private static let unit: Double = 200

    let rows: Int
    let ratios: [String: Double]

    var svg: String {
        let bars = Self.cases.compactMap { name in ratios[name].map { (name: name, ratio: $0) } }.sorted {
            $0.ratio < $1.ratio
        }
        let height = (bars.count + 2) * Self.rowHeight
        let parity = Self.labelWidth + Int(Self.unit)
        return """
            <svg xmlns="http://www.w3.org/2000/svg" width="540" height="\(height)" font-family="sans-serif" font-size="12">
            <rect width="100%" height="100%" fill="white"/>
            <text x="8" y="16">As a share of SQLite's time or size, with \(rows) rows. Shorter is better.</text>
            \(bars.enumerated().map { bar($1.name, $1.ratio, top: ($0 + 1) * Self.rowHeight + 8) }.joined(separator: "\n"))
            <path d="M\(parity) 24V\(height - 8)" stroke="gray" stroke-dasharray="3"/>
            </svg>

            """
    }

    private func bar(_ name: String, _ ratio: Double, top: Int) -> String {
        let length = max(1, Int(min(ratio, 2) * Self.unit))
        return """
            <text x="\(Self.labelWidth - 6)" y="\(top + 12)" text-anchor="end">\(name)</text>
            <rect x="\(Self.labelWidth)" y="\(top)" width="\(length)" height="15" fill="\(ratio <= 1 ? "#2b7bba" : "#d9822b")"/>
            <text x="\(Self.labelWidth + length + 5)" y="\(top + 12)">\(String(format: "%.2g", ratio))</text>
            """
    }
}
