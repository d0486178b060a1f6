import ObjectDBCore
import Synchronization

/// A `#Predicate` as the engine's condition.
struct LoweredPredicate {
    /// The forms of predicate that have been logged, so that one in a loop does not flood the log.
    private static let logged: Mutex<Set<ObjectIdentifier>> = Mutex([])

    /// True of every match. It leaves out those of the predicate's `&&` parts that the engine cannot run.
    private(set) var condition: Condition = .constant(true)
    /// Whether nothing was left out.
    private(set) var isExact: Bool = true
    /// What the condition reads.
    private(set) var scope: Scope = Scope()

    init<T: PersistentModel>(_ predicate: Predicate<T>?, in store: ModelStore) {
        guard let predicate else { return }
        let lowering = Lowering(in: store)
        lowering.variables[predicate.variable.key] = .path(Term.Path(route: PropertyPath(), end: .model(T._modelClass)))
        // Most predicates run whole in the engine, and need not be taken apart.
        if let whole = lowering.term(for: predicate.expression)?.condition {
            (condition, scope) = (whole, lowering.scope)
            return
        }
        for part in (predicate.expression as? any Conjoined)?.parts ?? [predicate.expression]
        where condition != .constant(false) {
            if let lowered = lowering.term(for: part)?.condition {
                condition = .all(of: condition, lowered)
            } else {
                isExact = false
            }
        }
        scope = lowering.scope
        guard !isExact else { return }
        let form = ObjectIdentifier(type(of: predicate.expression))
        if Self.logged.withLock({ $0.insert(form).inserted }) {
            Log.write(
                .info, "Part of a predicate is evaluated in memory, on each '\(T.self)' that the rest lets through.")
        }
    }

    /// Lets through only what a full-text search finds.
    mutating func addSearch(of attribute: AttributePath, for text: String) {
        condition = .all(of: condition, Condition(searching: attribute.path, for: text))
        for property in attribute.properties { scope.read(property) }
    }
}
