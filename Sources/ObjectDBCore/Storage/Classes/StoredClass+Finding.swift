extension Table {
    package var rootClass: StoredClass { StoredClass(table: self, id: id) }

    /// The root, and then its subclasses.
    package var classes: [StoredClass] { (hierarchy?.ids ?? [id]).map { StoredClass(table: self, id: $0) } }

    /// The column that tells the class of each row. Nil unless the table has subclasses.
    package var classColumn: Column? { hierarchy?.column }

    /// The class of a row. A row that does not live is of the root.
    @inline(__always)
    package func storedClass(at row: RowKey) -> StoredClass {
        StoredClass(table: self, id: hierarchy.flatMap { $0.id(for: $0.column.readValue(at: row)) } ?? id)
    }

    package func storedClass(_ id: SchemaID) -> StoredClass? {
        id == self.id || hierarchy?[id] != nil ? StoredClass(table: self, id: id) : nil
    }

    package func storedClass(storedAs name: String) -> StoredClass? { classes.first { $0.storedName == name } }

    /// The class that a name stands for in a key path. Outside a hierarchy, none does.
    func storedClass(inPath name: String) -> StoredClass? {
        hierarchy == nil ? nil : classes.first { $0.name == name }
    }
}

extension Column {
    /// The name that the program uses within the class, without that of the class in front.
    package var propertyName: String { name.unqualified(by: schema.owner) }

    package var declaringClass: StoredClass { schema.owner.flatMap(table.storedClass(storedAs:)) ?? table.rootClass }

    /// The class that links lead to. They may lead to its subclasses too.
    package var targetClass: StoredClass? {
        target.map {
            $0.hierarchy == nil ? $0.rootClass : type.target.flatMap($0.storedClass(storedAs:)) ?? $0.rootClass
        }
    }

    /// Whether the class of a live row has this column.
    @inline(__always)
    package func applies(to row: RowKey) -> Bool { schema.owner == nil || declaringClass.includes(row) }

    /// Whether the class of a live row of the target's table is one that links may lead to.
    package func admitsClass(of row: RowKey) -> Bool { target?.hierarchy == nil || targetClass?.includes(row) == true }
}

extension Catalog {
    /// The program's classes, each root followed by its subclasses.
    package var storedClasses: [StoredClass] { classes.flatMap(\.classes) }

    /// The class that has `name` in the file.
    package func storedClass(storedAs name: String) -> StoredClass? {
        table(storedAs: name)?.rootClass ?? layout.id(ofTable: name).flatMap(table)?.storedClass(storedAs: name)
    }

    /// The class that the program knows by `name`.
    package func storedClass(named name: String) -> StoredClass? {
        if let table = table(named: name) { return table.rootClass }
        let declared = model?.entities.lazy.flatMap(\.subclasses).first { $0.modelName == name }
        return storedClass(storedAs: declared?.name ?? name).flatMap { $0.name == name ? $0 : nil }
    }

    /// Deletes every object of just the given classes, and so none of a subclass that is left out.
    package func deleteOwnRows(of classes: [StoredClass]) {
        delete(classes.lazy.flatMap { type in type.ownRows.lazy.map { RowID(table: type.table.id, key: $0) } })
    }
}
