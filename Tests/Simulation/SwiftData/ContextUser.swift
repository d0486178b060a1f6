import Foundation
import SwiftData
import TestSupport

/// A program that uses the SwiftData API.
final class ContextUser: User {
    private static let keyCount: Int = 8
    private static let rankCount: Int = 4

    private let simulation: Simulation
    private var random: SeededRandom
    private let context: ModelContext
    /// The latest state that the context has shown.
    private var position: History<Notes>.Position = 0
    /// The notes of the last fetch, which others may have changed or deleted since.
    private var held: [Note] = []
    /// The context's own queue holds notes for moments. A run would not replay if that decided when one is released.
    private var everSeen: [Note] = []

    private var trace: Trace { simulation.trace }

    private var history: History<Notes> { simulation.notes }

    init(in simulation: Simulation, seed: UInt64) {
        self.simulation = simulation
        random = SeededRandom(seed: seed)
        simulation.trace.note("open a container")
        context = simulation.trace.expectSuccess {
            ModelContext(
                try ModelContainer(
                    for: Note.self,
                    configurations: ModelConfiguration(url: simulation.url, encryptionKey: simulation.encryptionKey)))
        }
        fetch(fromRank: 0)
        readHeld()
    }

    func act() {
        switch random.int(below: 10) {
        case 0..<5: save()
        case 5..<8: fetch(fromRank: random.int(below: 2))
        default: readHeld()
        }
    }

    // MARK: Reading

    /// Runs `read`, which must see one state.
    /// - Parameter movesOn: Whether that must have all saves that had returned before, as a fetch's does.
    @discardableResult
    private func expectRead<Value>(
        _ subject: String, movesOn: Bool = true, _ read: () throws -> Value, agrees: (Value, Notes) -> Bool
    ) -> Value {
        let start = movesOn ? max(position, history.acknowledged) : position
        let found = trace.expectSuccess(read)
        guard let match = history.first(from: start, where: { agrees(found, $0) }) else {
            trace.fail("\(subject) fits no state from \(start) on: found \(found), and the last is \(history.latest).")
        }
        position = match.position
        return found
    }

    private func fetch(fromRank rank: Int) {
        let descriptor = FetchDescriptor<Note>(
            predicate: #Predicate { $0.rank >= rank }, sortBy: [SortDescriptor(\.rank), SortDescriptor(\.key)])
        held = expectRead("A fetch") {
            try context.fetch(descriptor)
        } agrees: { found, notes in
            found.map(\.persistentModelID) == notes.sorted(fromRank: rank)
        }
        everSeen += held
        expectRead("The count") {
            try context.fetchCount(FetchDescriptor<Note>())
        } agrees: { found, notes in
            found == notes.all.count
        }
        trace.note("fetch \(held.count) from rank \(rank), and see state \(position)")
    }

    private func readHeld() {
        expectRead("The notes that are held", movesOn: false) {
            held.map { $0.isDeleted ? nil : NoteValue(key: $0.key, rank: $0.rank, text: $0.text) }
        } agrees: { found, notes in
            found == held.map { notes[$0.persistentModelID] }
        }
        trace.note("read notes, and see state \(position)")
    }

    // MARK: Writing

    /// Makes some changes, and then saves them, fails to, or rolls them back.
    private func save() {
        var changes: [Notes.Change] = []
        let isRefused = random.oneIn(8)
        var outcome: (position: History<Notes>.Position?, hasRun: Bool) = (nil, false)
        let tripwire = Tripwire { [history] in
            if isRefused { throw Refusal() }
            guard !outcome.hasRun else { return }
            outcome = (history.latest.saving(changes).map(history.append), true)
        }
        changes = makeChanges(with: tripwire)
        guard !random.oneIn(8) else {
            trace.note("roll back")
            return context.rollback()
        }
        trace.note(isRefused ? "save, to be refused" : "save")
        do {
            try context.save()
        } catch {
            trace.note("throw")
            if !isRefused, outcome.position != nil || !outcome.hasRun { trace.fail("A save threw: \(error)") }
            return context.rollback()
        }
        trace.note("return")
        if let saved = outcome.position { return history.acknowledge(saved) }
        if outcome.hasRun { trace.fail("A save broke a unique rule, and did not throw.") }
        checkThatNothingWasLeftToSave(of: changes)
    }

    /// A save is empty if it only edits notes that others have deleted.
    private func checkThatNothingWasLeftToSave(of changes: [Notes.Change]) {
        for change in changes {
            guard case .edit(let id, _) = change, history.latest[id] == nil else { trace.fail("A save did nothing.") }
        }
    }

    private func makeChanges(with tripwire: Tripwire) -> [Notes.Change] {
        var changes: [Notes.Change] = []
        var inserts = random.oneIn(2)
        for note in held where random.oneIn(3) {
            guard random.oneIn(4) else {
                changes.append(edit(note))
                note.tripwire = tripwire
                continue
            }
            trace.note("delete a note")
            context.delete(note)
            changes.append(.delete(note.persistentModelID))
            // A deletion encodes nothing, so something else has to carry the tripwire.
            inserts = true
        }
        guard inserts || changes.isEmpty else { return changes }
        let text = Text.random(using: &random)
        let value = NoteValue(
            key: random.int(below: Self.keyCount), rank: random.int(below: Self.rankCount), text: text.string)
        trace.note("insert key \(value.key), rank \(value.rank), text \(text)")
        let note = Note(value)
        note.tripwire = tripwire
        context.insert(note)
        everSeen.append(note)
        return changes + [.insert(note.persistentModelID, value)]
    }

    private func edit(_ note: Note) -> Notes.Change {
        switch random.int(below: 5) {
        case 0:
            let key = random.int(below: Self.keyCount)
            trace.note("set a key to \(key)")
            return set(\.key, of: note, to: key, as: \.key)
        case 1, 2:
            let rank = random.int(below: Self.rankCount)
            trace.note("set a rank to \(rank)")
            return set(\.rank, of: note, to: rank, as: \.rank)
        default:
            let text = Text.random(using: &random)
            trace.note("set a text to \(text)")
            return set(\.text, of: note, to: text.string, as: \.text)
        }
    }

    /// The value that a note shows already is no change, and so leaves what others have saved.
    private func set<Value: Equatable>(
        _ property: ReferenceWritableKeyPath<Note, Value>, of note: Note, to value: Value,
        as field: WritableKeyPath<NoteValue, Value>
    ) -> Notes.Change {
        let isChange = note[keyPath: property] != value
        note[keyPath: property] = value
        return .edit(note.persistentModelID) { if isChange { $0[keyPath: field] = value } }
    }
}
