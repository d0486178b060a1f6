import Foundation
import ObjectDBCore
import TestSupport

/// Runs threads one at a time, in an order that a seed decides. A thread moves only while it holds the baton.
final class Baton: Interleaver {
    private struct Participant {
        let number: Int
        let turn: DispatchSemaphore = DispatchSemaphore(value: 0)
        var isReady: @Sendable () -> Bool = { true }
        /// Until this step it moves only if no one else can.
        var stalledUntil: Int = 0
    }

    private struct State {
        var random: SeededRandom
        /// The holder passes the baton at one pause in this many.
        let switchOdds: Int
        var waiting: [Participant] = []
        /// Nil while the baton is on its way.
        var holder: (participant: Participant, thread: pthread_t)?
        var participantCount: Int = 0
        var step: Int = 0
    }

    /// Far more than any run takes, unless its participants go round in circles.
    private static let stepLimit: Int = 200_000
    /// How long a holder may go without a pause before it counts as blocked.
    private static let patience: DispatchTimeInterval = .seconds(60)

    private let state: Guarded<State>
    private let trace: Trace
    private let finished: DispatchSemaphore = DispatchSemaphore(value: 0)

    init(seed: UInt64, trace: Trace) {
        var random = SeededRandom(seed: seed)
        let switchOdds = random.pick([1, 2, 4, 12])
        state = Guarded(State(random: random, switchOdds: switchOdds))
        self.trace = trace
    }

    /// Runs `body` as the first participant, and returns once it and all those started since have ended.
    func run(_ body: @escaping @Sendable () -> Void) {
        start(body)
        pass(from: nil)
        var lastStep = -1
        while finished.wait(timeout: .now() + Self.patience) == .timedOut {
            let step = state.withLock { $0.step }
            if step == lastStep { trace.fail("A participant is blocked on something that it did not pause for.") }
            lastStep = step
        }
    }

    /// Adds a participant, which runs `body` on a thread of its own when it is given the baton.
    func start(_ body: @escaping @Sendable () -> Void) {
        let participant = state.withLock { state in
            let participant = Participant(number: state.participantCount)
            state.participantCount += 1
            state.waiting.append(participant)
            return participant
        }
        // What the body holds must be released before the baton is.
        let job = Job(body)
        Thread.detachNewThread { [self] in
            waitForTurn(of: participant)
            job.run()
            pass(from: nil)
        }
    }

    func pause(until isReady: @escaping @Sendable () -> Bool = { true }) {
        guard let holder = state.withLock({ $0.holder }), holder.thread == pthread_self() else { return }
        var participant = holder.participant
        participant.isReady = isReady
        pass(from: participant)
        waitForTurn(of: participant)
    }

    private func waitForTurn(of participant: Participant) {
        participant.turn.wait()
        state.withLock { $0.holder = (participant, pthread_self()) }
    }

    /// - Parameter holder: Nil if it has ended.
    private func pass(from holder: Participant?) {
        let next: Participant? = state.withLock { state in
            state.holder = nil
            state.step += 1
            if state.step > Self.stepLimit { trace.fail("The participants move, but never finish.") }
            if var holder {
                // Many faults need one thread to stand still while another does a whole write.
                if state.random.oneIn(16) { holder.stalledUntil = state.step + state.random.int(below: 80) }
                state.waiting.append(holder)
            }
            guard !state.waiting.isEmpty else { return nil }
            let place = choose(in: &state, holderIsWaiting: holder != nil)
            return state.waiting.remove(at: place)
        }
        if let next { trace.noteTurn(of: next.number) }
        (next?.turn ?? finished).signal()
    }

    /// The place of the next holder among those who wait. The last holder is at the end, if it is there.
    private func choose(in state: inout State, holderIsWaiting: Bool) -> Int {
        let ready = state.waiting.indices.filter { state.waiting[$0].isReady() }
        if ready.isEmpty { trace.fail("None of the participants \(state.waiting.map(\.number)) can move.") }
        let awake = ready.filter { state.waiting[$0].stalledUntil <= state.step }
        let last = state.waiting.count - 1
        if holderIsWaiting, awake.last == last, !state.random.oneIn(state.switchOdds) { return last }
        return state.random.pick(awake.isEmpty ? ready : awake)
    }
}

/// A closure that is released as soon as it has run.
private final class Job: Sendable {
    private let body: Guarded<(@Sendable () -> Void)?>

    init(_ body: @escaping @Sendable () -> Void) {
        self.body = Guarded(body)
    }

    func run() {
        body.withLock { $0.take() }?()
    }
}
