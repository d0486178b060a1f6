import ObjectDB
import TestSupport

extension RealmUser {
    private enum Ending {
        case commit
        case cancel
        case `throw`
    }

    private static var depthLimit: Int { 4 }

    /// Adds the items that the run starts with.
    func stock() {
        var draft = Draft(history.latest)
        trace.expectSuccess {
            try realm.write {
                for id in 0..<random.int(below: Edit.idCount) { make(.add(id: id, using: &random), in: &draft) }
            }
        }
        history.acknowledge(history.append(draft.items))
    }

    /// Makes a write, which may be empty, fail, be cancelled or have others nested in it.
    func write() {
        let hidden = replicas.filter { _ in random.oneIn(3) }
        let tokens = hidden.compactMap(\.token)
        let hidesInNestedWrites = !hidden.isEmpty && random.oneIn(3)
        expectMove {
            var position: History<Items>.Position?
            transact(hidingFrom: hidesInNestedWrites ? [] : tokens) { ending in
                var draft = Draft(history.latest)
                for replica in replicas { replica.check(against: draft.items) }
                if random.oneIn(2) { check(realm, shows: draft.items, "A write that has just begun") }
                if hidesInNestedWrites {
                    editInNestedWrites(hidingFrom: tokens, in: &draft)
                } else if !random.oneIn(4) {
                    edit(&draft, depth: 1)
                }
                guard ending == .commit, !draft.hasDuplicateKey, !draft.breaksRule else { return false }
                position = history.append(draft.items)
                for replica in hidden { replica.skip(to: draft.items) }
                return true
            }
            position.map(history.acknowledge)
            return position
        }
    }

    /// Begins a write in one of the two ways, runs `block`, and ends the write.
    /// - Parameter block: Is told how the write will end, and returns whether the model expects it to succeed.
    /// - Returns: Whether it succeeded.
    @discardableResult
    private func transact(hidingFrom tokens: [NotificationToken], _ block: (Ending) -> Bool) -> Bool {
        let ending: Ending = random.oneIn(5) ? random.pick([.cancel, .throw]) : .commit
        let usesBlock = ending == .throw || random.oneIn(ending == .commit ? 4 : 2) == false
        let wasWriting = realm.isInWriteTransaction
        trace.note("\(usesBlock ? "write" : "beginWrite"), to \(ending), hidden from \(tokens.count)")
        var shouldSucceed: Bool?
        var thrown: (any Error)?
        do {
            if usesBlock {
                try realm.write(withoutNotifying: tokens) {
                    shouldSucceed = block(ending)
                    if ending == .throw { throw Refusal() }
                    if ending == .cancel { realm.cancelWrite() }
                }
            } else {
                realm.beginWrite()
                shouldSucceed = block(ending)
                if ending == .cancel { realm.cancelWrite() } else { try realm.commitWrite(withoutNotifying: tokens) }
            }
        } catch {
            thrown = error
        }
        trace.note(thrown == nil ? "return" : "throw")
        guard let shouldSucceed else { trace.fail("A write did not begin: \(String(describing: thrown))") }
        let outcome = "The outcome '\(thrown.map { "\($0)".prefix(200) } ?? "no error")'"
        trace.expect(thrown is Refusal, toBe: ending == .throw, "\(outcome) is the block's own error")
        trace.expect(thrown is Realm.Error, toBe: ending == .commit && !shouldSucceed, "\(outcome) is a refusal")
        trace.expect(realm.isInWriteTransaction, toBe: wasWriting, "Whether a write is still open")
        return shouldSucceed
    }

    private func edit(_ draft: inout Draft, depth: Int) {
        for _ in 0...random.int(below: 4) {
            if depth < Self.depthLimit, random.oneIn(2 + depth) {
                nest(in: &draft, depth: depth + 1, hidingFrom: [])
            } else {
                make(.random(for: draft.items, using: &random), in: &draft)
            }
            if random.oneIn(4) { simulation.baton.pause() }
            // Reading merges pending changes and fills caches, so it must not always come between edits.
            if random.oneIn(8) { check(realm, shows: draft.items, "A write at depth \(depth)") }
        }
    }

    /// Makes all of the write's changes in nested writes that hide them, which hides the whole write.
    private func editInNestedWrites(hidingFrom tokens: [NotificationToken], in draft: inout Draft) {
        for _ in 0...random.int(below: 3) { nest(in: &draft, depth: 2, hidingFrom: tokens) }
    }

    private func nest(in draft: inout Draft, depth: Int, hidingFrom tokens: [NotificationToken]) {
        var inner = draft
        inner.hasDuplicateKey = false
        let isKept = transact(hidingFrom: tokens) { ending in
            if !random.oneIn(8) { edit(&inner, depth: depth) }
            return ending == .commit && !inner.hasDuplicateKey
        }
        inner.hasDuplicateKey = draft.hasDuplicateKey
        if isKept { draft = inner }
        if random.oneIn(2) { checkHeld(against: draft.items) }
    }

    private func make(_ edit: Edit, in draft: inout Draft) {
        trace.note(edit.description)
        Item.apply(edit, in: realm, hasCrates: simulation.hasCrates)
        draft.apply(edit)
        guard let last = draft.items.all.last, random.oneIn(3), let item = Item.find(last.id, in: realm) else { return }
        held = held.suffix(4) + [(last.serial, item)]
    }
}
