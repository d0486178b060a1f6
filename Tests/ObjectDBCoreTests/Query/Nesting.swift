import Foundation

func nested(_ depth: Int, _ opening: String, _ core: String, _ closing: String) -> String {
    String(repeating: opening, count: depth) + core + String(repeating: closing, count: depth)
}

/// Runs `body` on a thread with a stack of 512 KB.
func onSmallStack<Answer: Sendable>(_ body: @escaping @Sendable () throws -> Answer) async throws -> Answer {
    try await withCheckedThrowingContinuation { continuation in
        let thread = Thread { continuation.resume(with: Result(catching: body)) }
        thread.stackSize = 512 << 10
        thread.start()
    }
}
