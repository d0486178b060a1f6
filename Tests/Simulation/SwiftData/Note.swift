import SwiftData

@Model final class Note {
    #Index<Note>([\.rank])
    @Attribute(.unique) var key: Int
    var rank: Int
    var text: String
    var tripwire: Tripwire = Tripwire()

    init(_ value: NoteValue) {
        key = value.key
        rank = value.rank
        text = value.text
    }
}

/// A value that tells when it is being saved.
///
/// A save has no block, but it encodes its values while it has the write lock. That gives it its place in the history.
struct Tripwire: Codable, Equatable {
    var onSave: () throws -> Void = {}

    init() {}

    init(onSave: @escaping () throws -> Void) {
        self.onSave = onSave
    }

    init(from decoder: any Decoder) {}

    /// No two are equal, so that assigning one is a change and does not encode it.
    static func == (left: Tripwire, right: Tripwire) -> Bool { false }

    func encode(to encoder: any Encoder) throws {
        try onSave()
        try [0].encode(to: encoder)
    }
}
