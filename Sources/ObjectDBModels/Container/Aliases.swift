import ObjectDBCore

/// The identifiers that inserted objects had before a unique constraint merged them, and those that they have now.
///
/// It keeps at least the latest `generationSize`, so that a server which merges for ever does not grow for ever.
final class Aliases: Sendable {
    private typealias Generation = [ObjectIdValue: ObjectIdValue]

    private static let generationSize: Int = 500_000

    private let generations: Guarded<(new: Generation, old: Generation)> = Guarded(([:], [:]))

    func add(_ former: ObjectIdValue, for identifier: ObjectIdValue) {
        generations.withLock { generations in
            if generations.new.count >= Self.generationSize { generations = ([:], generations.new) }
            generations.new[former] = identifier
        }
    }

    func resolve(_ identifier: ObjectIdValue) -> ObjectIdValue {
        generations.withLock { $0.new[identifier] ?? $0.old[identifier] } ?? identifier
    }
}
