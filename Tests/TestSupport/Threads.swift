import Foundation

/// Runs `body` on a new thread, outside any task, and returns its result without blocking the caller's thread.
public func onNewThread<Result: Sendable>(_ body: @escaping @Sendable () throws -> Result) async throws -> Result {
    try await withCheckedThrowingContinuation { continuation in
        Thread { continuation.resume(with: Swift.Result(catching: body)) }.start()
    }
}

/// Carries a value to where it does not belong, for tests of what happens then.
///
/// `@unchecked Sendable`: it is not safe, which is the point.
public struct Smuggled<Value>: @unchecked Sendable {
    public let value: Value

    public init(_ value: Value) {
        self.value = value
    }
}
