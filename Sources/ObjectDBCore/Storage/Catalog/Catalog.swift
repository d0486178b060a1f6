import Foundation

/// A session's tables, kept in step with the schema of the version that it reads.
///
/// A table is made when it is first asked for, so a session costs nothing for the classes that it does not use.
package final class Catalog {
    package let store: Store
    /// Tells the file from others, for as long as the process runs.
    let file: UUID
    package private(set) var layout: SchemaLayout
    /// One for each entry of `layout`.
    private var made: LazyReferences<Table>
    /// Tables, columns and indexes that have left the schema. Selections and accessors may still point at them.
    private var retired: [AnyObject] = []

    init(_ layout: SchemaLayout, store: Store, file: UUID) {
        self.store = store
        self.file = file
        self.layout = layout
        made = LazyReferences(count: layout.entries.count)
    }

    deinit {
        // The caches keep parts of tables alive, and those keep the store.
        store.caches.end()
    }

    package var schema: StoredSchema { layout.schema }

    package var model: Model? { layout.model }

    /// The two built-in tables, and then those of the schema.
    @inline(never)
    package var tables: [Table] { layout.entries.indices.map(table(at:)) }

    /// The tables of the program's classes, without the built-in ones.
    package var classes: [Table] { tables.filter { !$0.isNestedCollection } }

    /// The built-in tables.
    var nestedCollections: [Table] { [TableSchema.nestedList, .nestedDictionary].compactMap { table($0.id) } }

    package func table(_ id: SchemaID) -> Table? { layout.position(of: id).map(table(at:)) }

    /// The table that the program knows by `name`.
    package func table(named name: String) -> Table? { layout.position(named: name).map(table(at:)) }

    /// The table that has `name` in the file.
    package func table(storedAs name: String) -> Table? { layout.position(storedAs: name).map(table(at:)) }

    func columns(linkingTo id: SchemaID) -> [Column] {
        layout.position(of: id).map(layout.columns(linkingTo:))?.map { table(at: $0.table).columns[$0.column] } ?? []
    }

    /// Follows a change of schema or of model.
    func adopt(_ layout: SchemaLayout) {
        guard layout !== self.layout else { return }
        let existing = made.existing
        let before = Self.parts(of: existing)
        self.layout = layout
        made = LazyReferences(count: layout.entries.count)
        for table in existing {
            guard let position = layout.position(of: table.id) else { continue }
            made.object(at: position) { table }.update(layout.entries[position])
        }
        let kept = Set(Self.parts(of: made.existing).map(ObjectIdentifier.init))
        retired += before.filter { !kept.contains(ObjectIdentifier($0)) }
        store.didReset()
    }

    private func table(at position: Int) -> Table {
        made.object(at: position) { Table(layout.entries[position], in: self) }
    }

    private static func parts(of tables: [Table]) -> [AnyObject] {
        tables + tables.flatMap(\.columns) + tables.flatMap(\.indexes)
    }
}
