import ObjectDBCore

/// The way from a managed object to its plain columns, with nothing in it to retain.
///
/// Retaining and releasing would cost several times as much as the read itself. A shortcut serves only the usual case:
/// the Realm's own caller, a live row, and no rollback since the object was fetched. Otherwise it declines, and the
/// object's handle takes over. It is valid for as long as that handle, which keeps alive everything that it points to.
struct Shortcut {
    /// What the shortcuts of all the objects of one class in one Realm share.
    final class Columns {
        /// Nil for a property that is a link, a collection or of any type.
        fileprivate let plain: UnsafeMutableBufferPointer<Unmanaged<Column>?>
        /// The class's slots and its primary key's column, which every new accessor needs.
        let slots: UnsafeMutableBufferPointer<PropertySlot>
        let key: Unmanaged<Column>?

        init(_ columns: [Column?], key: Column?, slots: [PropertySlot]) {
            self.key = key.map(Unmanaged.passUnretained)
            self.slots = .allocate(capacity: slots.count)
            _ = self.slots.initialize(from: slots)
            plain = .allocate(capacity: columns.count)
            _ = plain.initialize(from: columns.map { $0.map(Unmanaged.passUnretained) })
        }

        deinit {
            plain.deallocate()
            slots.deinitialize().deallocate()
        }
    }

    /// The shortcut of an unmanaged object, which always declines.
    static var closed: Shortcut { Shortcut(caller: .nobody, columns: nil, keyPosition: -1) }

    private let caller: Caller.Mark
    private let columns: UnsafeMutablePointer<Unmanaged<Column>?>?
    private let keyPosition: Int
    private var row: RowKey = 0
    private var epoch: Int = 0

    init(caller: Caller.Mark, columns: Columns?, keyPosition: Int) {
        self.caller = caller
        self.columns = columns?.plain.baseAddress
        self.keyPosition = keyPosition
    }

    @inline(__always)
    var admitsCaller: Bool { caller.isRunning }

    @inline(__always)
    func leading(to row: RowKey, epoch: Int) -> Shortcut {
        var shortcut = self
        (shortcut.row, shortcut.epoch) = (row, epoch)
        return shortcut
    }

    @inline(__always)
    func read(_ position: Int) -> Value? {
        column(position)?._withUnsafeGuaranteedRef { $0.value(at: row, ifLiveSince: epoch) }
    }

    /// For a property that is stored as a word. It declines null too.
    @inline(__always)
    func readWord(_ position: Int) -> Int64? {
        column(position)?._withUnsafeGuaranteedRef { $0.word(at: row, ifLiveSince: epoch) }
    }

    @inline(__always)
    func readString(_ position: Int) -> String? {
        column(position)?._withUnsafeGuaranteedRef { $0.string(at: row, ifLiveSince: epoch) }
    }

    /// Returns false, and changes nothing, if there is anything to object to.
    @inline(__always)
    func write(_ value: Value, to position: Int) -> Bool {
        position != keyPosition
            && column(position)?._withUnsafeGuaranteedRef { $0.set(value, at: row, ifLiveSince: epoch) } == true
    }

    @inline(__always)
    func write(word: Int64, to position: Int) -> Bool {
        column(position)?._withUnsafeGuaranteedRef { $0.set(word: word, at: row, ifLiveSince: epoch) } == true
    }

    @inline(__always)
    private func column(_ position: Int) -> Unmanaged<Column>? { admitsCaller ? columns?[position] : nil }
}
