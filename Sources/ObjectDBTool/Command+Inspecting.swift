import ObjectDBCore

extension Command {
    static let schema: Command = Command(
        name: "schema", operands: ["FILE"], summary: "Print the classes, their properties and their indexes."
    ) { arguments in
        let session: Session = try Session(path: arguments.file)
        try Console.print("Schema version: \(session.schema.version?.description ?? "none")")
        for table in session.classes {
            try Console.print("\n" + table.name.harmless + (table.isEmbedded ? " (embedded)" : ""))
            let properties: [[String]] = table.columns.map { column in
                let indexes: [String] = table.indexes.filter { $0.schema.columns == [column.id] }.map(
                    \.schema.kind.label)
                let rule: [String] = column.schema.onDelete == .nullify ? [] : ["on delete \(column.schema.onDelete)"]
                return ["  " + column.name, column.type.description, (indexes + rule).joined(separator: ", ")]
            }
            try TextTable.print(properties)
            for index in table.indexes where index.columns.count > 1 {
                let names: String = index.columns.map(\.name.harmless).joined(separator: ", ")
                try Console.print("  \(index.schema.kind.label): (\(names))")
            }
        }
    }

    static let stat: Command = Command(
        name: "stat", operands: ["FILE"], summary: "Print the rows and bytes of each class, free space and readers."
    ) { arguments in
        let session: Session = try Session(path: arguments.file)
        let statistics: FileStatistics = try FileStatistics(of: session)
        let old: [FileStatistics.Reader] = statistics.readers.filter { $0.version < session.version }
        let summary: [[String]] = [
            ["File size", "\(statistics.fileSize) bytes"],
            ["Free space", "\(max(0, statistics.fileSize - statistics.usedSize)) bytes"],
            ["File format", "\(statistics.format)"],
            ["Schema version", session.schema.version?.description ?? "none"],
            ["Latest commit", "\(session.version)"],
            ["Other readers", "\(statistics.readers.count)"],
        ]
        let readers: [[String]] = old.map { reader in
            [
                "Old reader",
                "process \(reader.process), \(counted(Int(session.version - reader.version), "commit")) behind",
            ]
        }
        try TextTable.print(summary + readers)
        try Console.print("")
        let classes: [[String]] = session.tables.filter { !$0.isNestedCollection || $0.count > 0 }.map { table in
            [table.name, "\(table.count)", "\(statistics.dataSize(of: table))", "\(statistics.indexSize(of: table))"]
        }
        try TextTable.print([["Class", "Rows", "Data bytes", "Index bytes"]] + classes)
    }
}

extension IndexKind {
    fileprivate var label: String {
        switch self {
        case .plain: "indexed"
        case .unique: "unique"
        case .primaryKey: "primary key"
        }
    }
}
