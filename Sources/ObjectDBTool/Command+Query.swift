import Foundation
import ObjectDBCommandLine
import ObjectDBCore
import ObjectDBExchange

extension Command {
    static let query: Command = Command(
        name: "query", operands: ["FILE", "CLASS", "[PREDICATE]"], summary: "Print the objects that match.",
        options: [
            Option("search", "TEXT", does: "Keep the objects that a full-text search finds, best first."),
            Option("in", "PATH", does: "The string to search, unless the class has just one full-text index."),
            Option("sort", "PATH[:desc][:nocase|:natural],...", does: "Sort by these properties or aggregates."),
            Option("group", "PATH", does: "Print each value of a property, and how many objects have it."),
            Option(
                "summarize", "PATH,...", does: "Add each group's sum, average, least and greatest of these numbers."),
            Option("limit", "N", does: "Print at most N objects."),
            Option("count", does: "Print only how many there are."),
            Option("explain", does: "Print how the query would run, and which index serves it."),
            Option("watch", does: "Print the answer again whenever it changes, until interrupted."),
            Option("format", "table|json|csv", does: "The default is table."),
        ]
    ) { arguments in
        let query = try Query(arguments)
        let session = try Session.reading(arguments.file, key: arguments.key)
        guard arguments.has("watch") else { return try query.answer(in: session, emit: Console.print) }
        try query.watch(session)
    }
}

private struct Query {
    enum Format: String, CaseIterable {
        case table, json, csv
    }

    /// A table is lined up in pages of this many rows, so that a big one streams.
    private static let pageLength: Int = 1000
    private static let cellLength: Int = 80

    private let arguments: Arguments
    private let format: Format
    private let condition: Condition?
    private let sortKeys: [SortKey]
    private let limit: Int?
    private let report: GroupReport?

    init(_ arguments: Arguments) throws {
        self.arguments = arguments
        format = try arguments.choice("format") ?? .table
        limit = try arguments.values("limit").last.map { text in
            guard let limit = Int(text), limit >= 0 else { throw UsageError(message: "--limit takes a count.") }
            return limit
        }
        sortKeys = try arguments.values("sort").flatMap { $0.split(separator: ",") }.map(SortKey.init(option:))
        report = try GroupReport(arguments)
        if report != nil, format == .csv { throw UsageError(message: "--group prints a table or JSON, and not CSV.") }
        if arguments.has("in"), !arguments.has("search") { throw UsageError(message: "--in needs --search.") }
        condition = try arguments.operands.dropFirst(2).first.map { try Condition(format: $0) }
    }

    func watch(_ session: Session) throws {
        let commits = DispatchSemaphore(value: 0)
        let watch = session.database.watchCommits { commits.signal() }
        defer { withExtendedLifetime(watch) {} }
        var shown: [String]?
        while true {
            var lines: [String] = []
            try answer(in: session) { lines.append($0) }
            if lines != shown {
                if shown != nil, lines.count > 1 { try Console.print("") }
                try lines.forEach(Console.print)
                try Console.flush()
                shown = lines
            }
            while try !session.refresh() { commits.wait() }
        }
    }

    func answer(in session: Session, emit: (String) throws -> Void) throws {
        try session.store.catchingDamage {
            try write(from: session) { line in
                try session.store.checkForDamage()
                try emit(line)
            }
        }
    }

    private func write(from session: Session, emit: (String) throws -> Void) throws {
        let storedClass = try session.requireClass(arguments.operands[1])
        var selection = Selection(storedClass)
        if let condition { selection = try selection.filtered(by: condition) }
        if let text = arguments.values("search").last {
            selection = try selection.searching(searchedPath(in: storedClass), for: text)
        }
        selection = try selection.sorted(by: sortKeys)
        if let limit { selection = selection.limited(to: limit) }
        if arguments.has("explain") {
            for step in selection.explain().split(separator: "\n") { try emit(String(step).harmless) }
            return
        }
        if let report {
            let groups = try report.rows(of: selection)
            if arguments.has("count") { return try emit(String(groups.count)) }
            let rows = AnyIterator(groups.makeIterator())
            return try format == .json
                ? writeJSON(rows, names: report.names, emit: emit) : writeTable(rows, names: report.names, emit: emit)
        }
        if arguments.has("count") { return try emit(String(selection.evaluate().count)) }

        var matches = selection.evaluate().makeIterator()
        let columns = storedClass.fieldColumns
        let rows = AnyIterator { matches.next()?.target.map { row in columns.map { $0.field(at: row.key) } } }
        let names = storedClass.fieldNames
        switch format {
        case .table: try writeTable(rows, names: names, emit: emit)
        case .json: try writeJSON(rows, names: names, emit: emit)
        case .csv: try writeCSV(rows, with: CSVWriter(storedClass), emit: emit)
        }
    }

    private func searchedPath(in storedClass: StoredClass) throws -> PropertyPath {
        if let path = arguments.values("in").last { return PropertyPath(dotted: path) }
        let indexes = storedClass.table.indexes.filter { $0.schema.kind == .text && storedClass.has($0.columns[0]) }
        guard indexes.count == 1 else {
            throw UsageError(
                message: "'\(storedClass.name)' does not have just one full-text index. Name the string with --in.")
        }
        return PropertyPath([.property(indexes[0].columns[0].name)])
    }

    private func writeCSV(_ rows: AnyIterator<[JSON]>, with writer: CSVWriter, emit: (String) throws -> Void) throws {
        func emitLine(_ line: String) throws { try emit(Console.printsToTerminal ? line.harmless : line) }
        try emitLine(writer.header)
        for row in rows { try emitLine(writer.row(row)) }
    }

    private func writeTable(_ rows: AnyIterator<[JSON]>, names: [String], emit: (String) throws -> Void) throws {
        var page = Array(rows.prefix(Self.pageLength))
        repeat {
            let cells = page.map { row in
                row.map { field in
                    let text = field.plainText
                    return text.dropFirst(Self.cellLength).isEmpty ? text : text.prefix(Self.cellLength - 1) + "…"
                }
            }
            try TextTable.lines([names] + cells).forEach(emit)
            page = Array(rows.prefix(Self.pageLength))
        } while !page.isEmpty
    }

    private func writeJSON(_ rows: AnyIterator<[JSON]>, names: [String], emit: (String) throws -> Void) throws {
        try emit("[")
        var next = rows.next()
        while let row = next {
            next = rows.next()
            try emit("  " + JSON.object(Array(zip(names, row))).text + (next == nil ? "" : ","))
        }
        try emit("]")
    }
}
