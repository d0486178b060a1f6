import ObjectDB
import Testing

/// A copy of some results that is kept up to date by their notifications alone.
final class Replay<Element: Object> {
    let results: Results<Element>
    private(set) var ids: [Int] = []
    private var token: NotificationToken?

    init(_ results: Results<Element>, id: KeyPath<Element, Int>) {
        self.results = results
        token = results.observe { [unowned self] change in
            switch change {
            case .initial(let results): ids = results.map { $0[keyPath: id] }
            case .update(let results, let deletions, let insertions, _):
                for index in deletions.reversed() { ids.remove(at: index) }
                for index in insertions { ids.insert(results[index][keyPath: id], at: index) }
            case .error(let error): Issue.record(error)
            }
        }
    }
}
