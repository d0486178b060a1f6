import ObjectDBCore

extension Command {
    static let schema: Command = Command(
        name: "schema", operands: ["FILE"], summary: "Print the classes, their properties and their indexes."
    ) { arguments in
        let session = try Session.reading(arguments.file, key: arguments.key)
        try Console.print("Schema version: \(session.schema.version?.description ?? "none")")
        defer { withExtendedLifetime(session) {} }
        for storedClass in session.catalog.storedClasses {
            let table = storedClass.table
            let kind = storedClass.superclass.map { ": " + $0.name } ?? (table.isEmbedded ? " (embedded)" : "")
            try Console.print("\n" + (storedClass.name + kind).harmless)
            let declared = storedClass.columns.filter { $0.declaringClass == storedClass }
            try TextTable.print(declared.map { ["  " + $0.propertyName, $0.type.description, $0.traits] })
            for index in table.indexes where index.columns.count > 1 && storedClass.isRoot {
                let names = index.columns.map(\.name.harmless).joined(separator: ", ")
                try Console.print("  \(index.schema.kind.label): (\(names))")
            }
        }
    }

    static let stat: Command = Command(
        name: "stat", operands: ["FILE"], summary: "Print the rows and bytes of each class, free space and readers."
    ) { arguments in
        let session = try Session(path: arguments.file, key: arguments.key)
        let statistics = try withProgressBar("Measuring") {
            try FileStatistics(of: session, progress: $0)
        }
        let old = statistics.readers.filter { $0.version < session.version }
        let summary = [
            ["File size", "\(statistics.fileSize) bytes"],
            ["Free space", "\(max(0, statistics.fileSize - statistics.usedSize)) bytes"],
            ["File format", "\(statistics.format)"],
            ["Schema version", session.schema.version?.description ?? "none"],
            ["Latest commit", "\(session.version)"],
            ["Other readers", "\(statistics.readers.count)"],
        ]
        let readers = old.map { reader in
            [
                "Old reader",
                "process \(reader.process), \(counted(Int(session.version - reader.version), "commit")) behind",
            ]
        }
        try TextTable.print(summary + readers)
        try Console.print("")
        let classes = session.tables.filter { !$0.isNestedCollection || $0.count > 0 }.map { table in
            [table.name, "\(table.count)", "\(statistics.dataSize(of: table))", "\(statistics.indexSize(of: table))"]
        }
        try TextTable.print([["Class", "Rows", "Data bytes", "Index bytes"]] + classes)
    }
}

extension Column {
    /// Its own indexes, its delete rule and its inverse.
    fileprivate var traits: String {
        var traits = table.indexes.filter { $0.schema.columns == [id] }.map(\.schema.kind.label)
        if schema.onDelete != .nullify { traits.append("on delete \(schema.onDelete)") }
        if let inverse = schema.inverse { traits.append("inverse of \(inverse)") }
        return traits.joined(separator: ", ")
    }
}

extension IndexKind {
    fileprivate var label: String {
        switch self {
        case .plain: "indexed"
        case .unique: "unique"
        case .primaryKey: "primary key"
        case .text: "full text"
        }
    }
}
