/// Counts the steps that a filter takes, and stops it at a limit if it has one.
///
/// A step is one comparison, one element or property on a path, or a short stretch of text.
final class WorkMeter {
    private static let bytesPerStep: Int = 256

    private(set) var steps: Int = 0
    private var limit: Int = .max

    var hasLimit: Bool { limit != .max }

    /// Whether the limit has been passed. Whatever the filter answers from then on means nothing.
    var isExhausted: Bool { steps > limit }

    /// Whether `body` got by with `allowance` steps.
    func finishes(within allowance: Int, _ body: () -> Void) -> Bool {
        limit = steps + allowance
        defer { limit = .max }
        body()
        return !isExhausted
    }

    /// - Returns: Whether the work may be done.
    @discardableResult
    func spend(_ count: Int) -> Bool {
        steps &+= count
        return !isExhausted
    }

    /// Counts going through a value `passes` times. The length of text matters only under a limit.
    /// - Returns: Whether the work may be done.
    func spend(on value: Value, passes: @autoclosure () -> Int = 1) -> Bool {
        guard hasLimit, let length = value.withText(\.count) else { return spend(1) }
        return spend(1 + (length + 1) * passes() / Self.bytesPerStep)
    }

    /// Runs a test, unless that would pass the limit.
    func run(_ test: ValueTest, on value: Value) -> Bool {
        spend(on: value, passes: test.passesOverText) && test.matches(value)
    }
}

extension ValueTest {
    /// How many times the test may have to look at each byte of a text.
    var passesOverText: Int {
        guard case .text(let matcher, _) = kind else { return 1 }
        return switch matcher.pattern {
        case .wildcards(let pattern): max(1, pattern.count)
        case .expression(let expression): max(1, expression.size)
        case .words(let query): query.size
        default: 1
        }
    }
}
