import ObjectDBCore

/// Brings a file's data to a new model. It receives the migration, and the schema version that the file has.
public typealias MigrationBlock = @Sendable (_ migration: Migration, _ oldSchemaVersion: UInt64) -> Void

/// An object in a migration. Its properties are reached by name.
public typealias MigrationObject = DynamicObject

/// Receives one object as it was, read-only, and as it will be.
public typealias MigrationObjectEnumerateBlock = (_ oldObject: MigrationObject?, _ newObject: MigrationObject?) -> Void

/// What a migration block works with. Neither it nor its objects can be used once the block has returned.
///
/// A mistake, such as a mistyped name or a value of the wrong type, does not stop the block. Opening throws it
/// afterwards, and the file stays as it was.
///
/// ```swift
/// let configuration = Realm.Configuration(
///     schemaVersion: 1,
///     migrationBlock: { migration, oldVersion in
///         guard oldVersion < 1 else { return }
///         migration.enumerateObjects(ofType: "Dog") { old, new in
///             new?["age"] = (old?["months"] as? Int ?? 0) / 12
///         }
///     })
/// ```
public final class Migration {
    private let migrator: Migrator
    private let old: RealmInstance
    private let new: RealmInstance

    init(_ migrator: Migrator, to classes: ModelClasses, on file: SharedFile, configuration: Realm.Configuration)
        throws(DatabaseError)
    {
        var readOnly = configuration
        readOnly.readOnly = true
        self.migrator = migrator
        old = RealmInstance(
            file: file, session: migrator.old, configuration: readOnly, classes: try .listing([]), confinement: .current
        )
        new = RealmInstance(
            file: file, session: migrator.new, configuration: configuration, classes: classes, confinement: .current)
        new.migration = MigrationAccess(migrator: migrator, newRealm: new)
        old.migration = new.migration
    }

    /// The classes that the file had.
    public var oldSchema: Schema {
        Schema(migrator.old.catalog.storedClasses.map(ClassInfo.init(describing:)).sorted { $0.name < $1.name })
    }

    /// The classes of the model.
    public var newSchema: Schema { Schema(new.classes.all) }

    /// Calls `block` with each object of a class that was in the file and has not been deleted since.
    ///
    /// Those of a polymorphic class's subclasses count too. A class that the model lacks has no new objects. A class
    /// that the file lacked has no old ones, and gives those created so far. An unknown class gives nothing.
    public func enumerateObjects(ofType typeName: String, _ block: MigrationObjectEnumerateBlock) {
        perform { () throws(DatabaseError) in
            var bindings: (old: ClassBinding?, new: ClassBinding?)?
            try migrator.enumerate(typeName) { before, after, row in
                if bindings == nil {
                    bindings = (
                        before.map { old.binding(for: $0, dynamic: true) },
                        after.map { new.binding(for: $0, dynamic: true) }
                    )
                }
                block(
                    before == nil ? nil : bindings?.old?.dynamicObject(at: row), bindings?.new?.dynamicObject(at: row))
            }
        }
    }

    /// Creates an object of one of the model's classes.
    ///
    /// - Parameters:
    ///   - typeName: The name of the class.
    ///   - value: A dictionary by property name, an array in property order, or an object to copy, which may be an old
    ///     one. What it leaves out gets the default.
    @discardableResult
    public func create(_ typeName: String, value: Any = [Any]()) -> MigrationObject {
        let created = perform { () throws(DatabaseError) in
            let wanted = try migrator.storedClass(toCreate: typeName)
            var writer = ObjectWriter(realm: new, copies: true)
            let row = try writer.create(from: _Datum(any: value), as: wanted)
            return new.binding(for: wanted, dynamic: true).dynamicObject(at: row)
        }
        return created ?? MigrationObject()
    }

    /// Deletes an object, given as either its old or its new form. The old form stays readable.
    public func delete(_ object: MigrationObject) {
        perform {
            // An unmanaged one came from a `create` that failed.
            guard let handle = object.handle else { return }
            guard handle.realm.migration?.migrator === migrator else {
                trap(
                    "An object of class '\(object.classInfo.name)' cannot be deleted by a migration that it is not "
                        + "from.")
            }
            migrator.new.catalog.delete([handle.rowID])
        }
    }

    /// Deletes every object of a class, but none of its subclasses. A class that the model lacks leaves the file too.
    /// - Returns: Whether the file or the model has such a class.
    @discardableResult
    public func deleteData(forType typeName: String) -> Bool {
        perform { () throws(DatabaseError) in try migrator.deleteData(of: typeName) } ?? false
    }

    /// Gives a property's values to the property called `newName`, in place of its own.
    ///
    /// The type must stay the same, though it may become optional. A later call can rename the property again.
    /// - Complexity: O(1), except for values that the block set under a name that neither schema has.
    public func renameProperty(onType typeName: String, from oldName: String, to newName: String) {
        changeSchema { () throws(DatabaseError) in
            try migrator.renameProperty(of: typeName, from: oldName, to: newName)
        }
    }

    /// Gives a class's objects, and the links to them, to the class called `newName`.
    ///
    /// Call it before you enumerate the class or create objects of the new one. Afterwards both names mean the class.
    /// - Complexity: O(1).
    public func renameType(from oldName: String, to newName: String) {
        changeSchema { () throws(DatabaseError) in try migrator.renameClass(from: oldName, to: newName) }
    }

    /// Gives up values under `name` whose loss would otherwise make opening throw.
    ///
    /// Those are values that do not convert to the property's new type and were not set, values that were set under or
    /// renamed to a name that the model lacks, and a removed property that a rename might have been meant for.
    public func discardProperty(onType typeName: String, named name: String) {
        perform { migrator.discardProperty(name, of: typeName) }
    }

    private func changeSchema(_ change: () throws(DatabaseError) -> Void) {
        perform(change)
        new.migration?.forgetNames()
    }

    @discardableResult
    private func perform<Result>(_ body: () throws(DatabaseError) -> Result) -> Result? {
        migrator.checkThatItRuns()
        return new.change("A migration", body)
    }
}

extension ClassBinding {
    fileprivate func dynamicObject(at row: RowKey) -> DynamicObject {
        unsafeDowncast(makeAccessor(row), to: DynamicObject.self)
    }
}
