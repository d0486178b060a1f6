import ObjectDBCore

/// The objects that a fetch finds in the saved state, kept from save to save by testing only what those changed.
///
/// Use it within a read of its view.
final class Upkeep<T: PersistentModel> {
    /// With more changes than this, listing the objects again costs less than moving them.
    private static var patchLimit: Int { 64 }

    let question: Fetch<T>.Question
    let observer: CollectionObserver
    private let loader: Loader<T>
    private var models: [T] = []

    init(_ question: Fetch<T>.Question, of fetch: Fetch<T>) throws {
        self.question = question
        loader = fetch.loader
        observer = try CollectionObserver(
            LiveSelection(fetch.selection(sortedBy: question.keys, limitedTo: question.window)), keyPaths: [])
        loader.view.tracker.add(observer)
    }

    func end() {
        loader.view.tracker.remove(observer)
    }

    /// - Parameter release: Drops the caller's copy of the last answer, so that it can be changed in place.
    func answer(afterCalling release: () -> Void) -> [T] {
        func model(_ element: Value) -> T? { element.target.map { loader.instance(of: .row($0.key)) } }
        loader.view.tracker.update()
        guard let event = observer.takeEvent() else { return models }
        guard let changes = event.changes, changes.removed.count + changes.added.count <= Self.patchLimit else {
            models = (observer.query.matches ?? observer.query.selection.evaluate()).compactMap(model)
            return models
        }
        // An object that only moves must not be released on the way.
        let added = changes.added.compactMap { entry in model(entry.value).map { (entry.index, $0) } }
        release()
        for index in changes.deletions.reversed() { models.remove(at: index) }
        for (index, model) in added { models.insert(model, at: index) }
        return models
    }
}
