import SwiftData

struct NoteValue: Equatable {
    var key: Int
    var rank: Int
    var text: String
}

/// The model of all notes, in the order that they were added.
struct Notes {
    /// An unsaved change of a context.
    enum Change {
        case insert(PersistentIdentifier, NoteValue)
        case edit(PersistentIdentifier, (inout NoteValue) -> Void)
        case delete(PersistentIdentifier)
    }

    private(set) var all: [(id: PersistentIdentifier, value: NoteValue)] = []

    subscript(id: PersistentIdentifier) -> NoteValue? { all.first { $0.id == id }?.value }

    /// Those of at least `rank`, by rank and then by key.
    func sorted(fromRank rank: Int) -> [PersistentIdentifier] {
        all.filter { $0.value.rank >= rank }.sorted { ($0.value.rank, $0.value.key) < ($1.value.rank, $1.value.key) }
            .map(\.id)
    }

    /// The notes after a save, or nil if that must fail.
    ///
    /// A deletion wins over an edit, and an insert under a key that is taken updates the note that has it.
    func saving(_ changes: [Change]) -> Notes? {
        var all = all
        for case .delete(let id) in changes { all.removeAll { $0.id == id } }
        for case .edit(let id, let edit) in changes {
            if let place = all.firstIndex(where: { $0.id == id }) { edit(&all[place].value) }
        }
        for case .insert(let id, let value) in changes {
            if let place = all.firstIndex(where: { $0.value.key == value.key }) {
                all[place].value = value
            } else {
                all.append((id, value))
            }
        }
        return Set(all.map(\.value.key)).count == all.count ? Notes(all: all) : nil
    }
}
