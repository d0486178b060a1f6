import Foundation

/// Runs `body` on a new thread, outside any task, and returns its result without blocking the caller's thread.
/// - Parameter inRunLoop: Whether the thread's run loop is what calls `body`.
public func onNewThread<Result: Sendable>(
    inRunLoop: Bool = false, _ body: @escaping @Sendable () throws -> Result
) async throws -> Result {
    try await withCheckedThrowingContinuation { continuation in
        let run: @Sendable () -> Void = { continuation.resume(with: Swift.Result(catching: body)) }
        Thread {
            guard inRunLoop else { return run() }
            _ = Timer.scheduledTimer(withTimeInterval: 0, repeats: false) { _ in run() }
            RunLoop.current.run()
        }.start()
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
