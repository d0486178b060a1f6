/// What a walk through a collection gave for each object that it began at, until the data changes.
///
/// Many rows may lead to one object, as homes do to their town. This spares each of them the same long walk.
final class SharedResults<Result> {
    /// A walk of fewer steps is not worth the memory.
    private static var threshold: Int { 32 }

    /// The part of the path before its first collection.
    private let approach: Route
    private var results: [RowID: Result] = [:]
    private var changeStamp: UInt64 = 0

    /// Nil if the path has no collection, or if no two rows can share it.
    init?(along route: Route) {
        guard route.steps.collectionCount > 0 else { return nil }
        let steps = if case .aggregate(_, let inner, _) = route.steps[0] { inner } else { route.steps }
        var approach = route
        approach.steps = Array(steps.prefix { if case .column = $0 { true } else { false } })
        guard route.origin != .element || !approach.steps.isEmpty else { return nil }
        self.approach = approach
    }

    func result(in scope: Scope) -> Result? {
        guard !results.isEmpty, changeStamp == approach.catalog.store.changeStamp else { return nil }
        return approach.value(in: scope)?.target.flatMap { results[$0] }
    }

    /// - Parameter start: The meter's steps before the walk.
    func record(_ result: Result, in scope: Scope, since start: Int) {
        let meter = approach.meter
        guard meter.steps - start >= Self.threshold, !meter.isExhausted, let object = approach.value(in: scope)?.target
        else { return }
        let now = approach.catalog.store.changeStamp
        if exchange(&changeStamp, with: now) != now { results = [:] }
        results[object] = result
    }
}
