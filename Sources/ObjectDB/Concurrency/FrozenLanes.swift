import Foundation
import ObjectDBCore
import Synchronization

/// Spare sessions on a frozen Realm's version, so that several threads can read it at once.
///
/// A read fills its session's caches, and so needs the session to itself. Lanes come into use the first time that a
/// thread finds the Realm's own session busy. They give values and row keys, and the objects remain the Realm's.
final class FrozenLanes {
    final class Lane {
        let number: Int
        let catalog: Catalog
        fileprivate let session: Session
        fileprivate let lock: NSLock = NSLock()
        /// It owns the lanes.
        private unowned(unsafe) let realm: RealmInstance
        /// The Realm's bindings that have been used here, each with this lane's table and columns for it.
        private var twins: [(binding: ClassBinding, table: Table, columns: [Column])] = []

        fileprivate init(number: Int, of realm: RealmInstance) {
            self.number = number
            self.realm = realm
            session = realm.access("A Realm") { realm.session.frozenCopy() }
            session.permitRebasing()
            catalog = session.catalog
        }

        /// A property of a row. Like the other reads here, it gives nil for what only the Realm's session can answer.
        func read(_ position: Int, of handle: ObjectHandle) -> _Datum? {
            guard let twin = twin(of: handle.binding), twins[twin].table.contains(handle.row) else { return nil }
            if handle.binding.isCollection[position] { return _Datum(managed: handle.collection(at: position)) }
            return datum(for: twins[twin].columns[position].value(at: handle.row), dynamic: handle.binding.isDynamic)
        }

        func datum(for value: Value, dynamic: Bool) -> _Datum? {
            guard case .link(let row) = value else { return _Datum(value) }
            guard let twin = twin(ofTable: row.table, dynamic: dynamic), isUniform(twin) else { return nil }
            let key = twins[twin].table.primaryKey?.value(at: row.key) ?? .null
            return _Datum(object: twins[twin].binding.makeAccessor(row.key, epoch: 0, key: key))
        }

        /// The object with a primary key. The outer optional is nil if the lane cannot tell.
        func object(of type: ObjectBase.Type, withPrimaryKey key: _Datum) -> ObjectBase?? {
            let known = twins.firstIndex { $0.binding.type == type }
            guard let twin = known ?? twin(of: realm.access("A Realm") { realm.binding(for: type) }), isUniform(twin)
            else { return nil }
            return .some(twins[twin].binding.object(withPrimaryKey: key, in: twins[twin].table))
        }

        /// Whether all the rows are of one class. To tell a row's class takes the Realm's own session.
        private func isUniform(_ twin: Int) -> Bool { twins[twin].table.classColumn == nil }

        private func twin(ofTable id: SchemaID, dynamic: Bool) -> Int? {
            if let known = twins.firstIndex(where: { $0.table.id == id && $0.binding.isDynamic == dynamic }) {
                return known
            }
            guard let table = realm.session.table(id), !table.isNestedCollection else { return nil }
            return twin(of: realm.access("A Realm") { realm.binding(for: table, dynamic: dynamic) })
        }

        private func twin(of binding: ClassBinding) -> Int? {
            if let known = twins.firstIndex(where: { $0.binding === binding }) { return known }
            let columns = binding.columns.compactMap { column in
                catalog.table(column.table.id)?.columns.first { $0.id == column.id }
            }
            guard let table = catalog.table(binding.table.id), columns.count == binding.columns.count else {
                return nil
            }
            twins.append((binding, table, columns))
            return twins.count - 1
        }
    }

    private enum State: UInt8, AtomicRepresentable {
        case unused, open, closed
    }

    static let count: Int = 2 * ProcessInfo.processInfo.activeProcessorCount

    private let lanes: LazyReferences<Lane> = LazyReferences(count: FrozenLanes.count)
    private let state: Atomic<State> = Atomic(.unused)

    /// Call when a thread has found the Realm's own session busy.
    func open() {
        _ = state.compareExchange(expected: .unused, desired: .open, ordering: .relaxed)
    }

    /// Lets go of the version, once no one is reading in a lane. The caller must not hold the Realm's lock.
    func close() {
        state.store(.closed, ordering: .sequentiallyConsistent)
        for lane in lanes.existing { lane.lock.withLock { lane.session.release() } }
    }

    /// Runs `body` in a free lane, which is the same for a thread each time if it can be. It never waits for one.
    /// - Returns: Nil if the caller has to use the Realm's own session.
    func read<Result>(_ realm: RealmInstance, _ body: (Lane) -> Result?) -> Result? {
        guard state.load(ordering: .relaxed) == .open else { return nil }
        let first = Caller.thread
        for offset in 0..<Self.count {
            let number = (first + offset) % Self.count
            let lane = lanes.object(at: number) { Lane(number: number, of: realm) }
            guard lane.lock.try() else { continue }
            defer { lane.lock.unlock() }
            return lane.session.isSuspended ? nil : lane.session.store.reading { body(lane) }
        }
        return nil
    }
}

extension RealmInstance {
    /// Reads a frozen Realm without waiting for its other readers.
    /// - Returns: Nil if the caller has to go through ``access(_:_:)``.
    @inline(__always)
    func readInLane<Result>(_ body: (FrozenLanes.Lane) -> Result?) -> Result? {
        lanes?.read(self, body)
    }
}
