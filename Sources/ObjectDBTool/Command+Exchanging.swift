import Glibc
import ObjectDBCommandLine
import ObjectDBCore
import ObjectDBExchange

extension Command {
    static let export: Command = Command(
        name: "export", operands: ["FILE"], summary: "Write the schema and all data to standard output as JSON Lines."
    ) { arguments in
        let session = try Session.reading(arguments.file, key: arguments.key)
        try withProgressBar("Exporting") { progress in
            try Dump.export(session, progress: Console.printsToTerminal ? nil : progress, emit: Console.print)
        }
    }

    static let `import`: Command = Command(
        name: "import", operands: ["FILE", "DATA"],
        summary:
            "Build a file from an export or a Realm or SwiftData file, or load JSON or CSV into a class. DATA may be -.",
        options: [
            Option("class", "CLASS", does: "Load a JSON array, JSON Lines or CSV into this class of an existing file."),
            Option("update", does: "Change the objects whose keys or unique values are there already."),
            Option("ignore-unknown", does: "Skip the fields that the class lacks."),
            Option("decimal", "point|comma", does: "How to read a number such as 1,234."),
            Option("date-order", "dmy|mdy", does: "How to read a date such as 01/02/2024."),
            Option("encoding", "utf-8|windows-1252", does: "The encoding of text without a byte-order mark."),
        ]
    ) { arguments in
        var options: Importer.Options = Importer.Options()
        options.updates = arguments.has("update")
        options.ignoresUnknownFields = arguments.has("ignore-unknown")
        var remarks: [String] = []
        options.notify = { remarks.append($0) }
        options.spelling.decimalMark = try arguments.choice("decimal")
        options.spelling.dateOrder = try arguments.choice("date-order")
        let encoding: TextInput.Encoding = try arguments.choice("encoding") ?? .utf8
        if !arguments.has("class"),
            let option = arguments.command.options.first(where: { arguments.has($0.name) })
        {
            throw UsageError(message: "--\(option.name) needs --class.")
        }
        let count = try withProgressBar("Importing") { progress in
            if !arguments.has("class"), let count = try convert(arguments, progress: progress) { return count }
            let input = try TextInput(path: arguments.operands[1], encoding: encoding, progress: progress)
            guard let name = arguments.values("class").last else {
                return try restore(input, to: arguments.file, key: arguments.key)
            }
            let session = try Session(path: arguments.file, key: arguments.key)
            return try withExtendedLifetime(session) {
                try Importer.load(input, into: session.requireClass(name), of: session, options: options)
            }
        }
        remarks.forEach(Console.complain)
        try Console.print("Imported \(counted(count, "object")).")
    }

    /// - Returns: The number of objects, or nil if the data is not another database's file.
    private static func convert(_ arguments: Arguments, progress: ProgressHandler?) throws -> Int? {
        let source = arguments.operands[1]
        // A pipe cannot be read twice, and a file that cannot be opened is for the other readers to report.
        var status = Glibc.stat()
        guard source != "-", fstatat(AT_FDCWD, source, &status, 0) == 0, status.st_mode & S_IFMT == S_IFREG else {
            return nil
        }
        let conversion = Conversion(from: ForeignFormats.openForImport, key: arguments.key, progress: progress)
        guard let store = try conversion.store(at: source) else { return nil }
        return try conversion.write(store, from: source, toNewFile: arguments.file)
    }

    private static func restore(_ dump: TextInput, to path: String, key: EncryptionKey?) throws -> Int {
        do {
            return try Dump.restore(dump, to: path, key: key)
        } catch let error as DatabaseError where error.kind == .fileExists {
            throw DatabaseError(error.kind, error.message + " To load data into it, pass --class.")
        }
    }
}
