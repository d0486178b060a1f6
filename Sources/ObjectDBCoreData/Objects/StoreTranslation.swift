import ObjectDBCore

/// A store, and what each of its properties becomes in a file of ours. A class has the name of its entity.
package struct StoreTranslation: ForeignStore {
    /// Makes the stored form of an attribute. It throws a ``Misfit`` if there is none.
    package typealias Converter = (StoreField) throws -> Value

    package static let name: String = "a store of SwiftData or Core Data"
    package static let companionSuffixes: [String] = StoreCopy.companionSuffixes

    /// Its other properties get their defaults.
    package var model: Model?
    /// The name that each property has within its class.
    package var names: [PropertyName: String] = [:]
    package var converters: [PropertyName: Converter] = [:]
    /// The to-one relationships of the classes that may not be nil.
    package var requiredLinks: [PropertyName] = []
    let layout: StoreLayout

    package init(_ layout: StoreLayout) {
        self.layout = layout
    }

    package func checkThatItIsUnused() throws(DatabaseError) {
        try layout.store.checkThatItIsUnused()
    }

    package func copyObjects(into session: Session, progress: ProgressHandler?) throws {
        var copier = try StoreCopier(of: self, into: session, progress: progress)
        try copier.run()
        if layout.store.lacksLog, session.classes.allSatisfy({ $0.count == 0 }) {
            Log.write(
                .warn,
                "The store '\(layout.store.path)' has no objects, and no -wal file is beside it. If the app had one, "
                    + "its data may all be in that: copy both files, and convert them again.")
        }
    }
}
