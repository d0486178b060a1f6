import Foundation
import ObjectDBCore

/// What has happened in one run: the story to tell if it fails, and a fingerprint that a replay must match.
final class Trace: Sendable {
    private struct State {
        var lines: [String] = []
        var participant: Int = 0
        var fingerprint: UInt64 = 0

        mutating func mix(_ number: Int) {
            fingerprint = (fingerprint ^ UInt64(number)) &* 0x100_0000_01b3 &+ 1
        }
    }

    private let state: Guarded<State> = Guarded(State())

    var fingerprint: UInt64 { state.withLock { $0.fingerprint } }

    func noteTurn(of participant: Int) {
        state.withLock { state in
            state.participant = participant
            state.mix(participant)
        }
    }

    /// Notes what the participant that has the baton is doing.
    func note(_ event: String) {
        state.withLock { state in
            state.lines.append("\(state.participant): \(event)")
            for byte in event.utf8 { state.mix(Int(byte)) }
        }
    }

    /// Tells the story and ends the process, since participants that stopped half way would hold their locks for ever.
    func fail(_ message: String) -> Never {
        let story = state.withLock { $0.lines + ["\($0.participant): FAILED. \(message)\n"] }
        FileHandle.standardError.write(Data(story.joined(separator: "\n").utf8))
        _exit(1)
    }

    func expect<Value: Equatable>(_ found: Value, toBe expected: Value, _ subject: @autoclosure () -> String) {
        if found != expected { fail("\(subject()): found \(found), but expected \(expected).") }
    }

    /// Runs `body`, which must not throw.
    func expectSuccess<Result>(_ body: () throws -> Result) -> Result {
        do { return try body() } catch { fail("Unexpected error: \(error)") }
    }
}
