import ObjectDBCore
import Synchronization

/// A property's value, while the program changes it in place.
///
/// Afterwards a to-many has to be compared with what it was, which costs its length. So the commonest edits of a long
/// one find the loan by the address of its array, and go to the relationship itself: see `Array+Models.swift`.
public final class _Loan<Value> {
    public var value: Value
    private let owner: AnyModel
    private let slot: Int
    private var address: UInt?

    /// `@Model` writes the calls of this.
    public init(_ value: Value, at slot: Int, of owner: some PersistentModel) {
        self.value = value
        self.owner = owner
        self.slot = slot
        let state = owner._modelState
        let property = state.type.properties[slot]
        guard property.isToMany, state.locked({ state.standing.slots[slot].list?.count ?? 0 }) >= ModelList.longLength
        else { return }
        let address = withUnsafeMutablePointer(to: &self.value) { UInt(bitPattern: $0) }
        self.address = address
        LentList.add(LentList(address: address, owner: owner, property: property))
    }

    /// Makes the value the property's.
    public func end() {
        let state = owner._modelState
        if let address {
            LentList.remove(at: address)
            let isUnchanged = withUnsafeMutablePointer(to: &value) { array in
                state.locked { state.slots[slot].list?.isStorage(at: array) == true }
            }
            if isUnchanged { return }
        }
        state.setAny(value, at: slot, of: owner)
    }
}

/// A long to-many that is on loan.
///
/// `@unchecked Sendable`: only the code that has the array at `address` takes the model out.
struct LentList: @unchecked Sendable {
    /// A loan can last across an `await`, so it cannot be kept with a thread.
    private static let all: Guarded<[LentList]> = Guarded([])
    private static let count: Atomic<Int> = Atomic(0)

    let address: UInt
    let owner: AnyModel
    let property: Property

    static func find(at address: UInt) -> LentList? {
        count.load(ordering: .relaxed) == 0 ? nil : all.withLock { $0.last { $0.address == address } }
    }

    fileprivate static func add(_ list: LentList) {
        all.withLock { $0.append(list) }
        count.add(1, ordering: .relaxed)
    }

    fileprivate static func remove(at address: UInt) {
        all.withLock { $0.removeAll { $0.address == address } }
        count.subtract(1, ordering: .relaxed)
    }
}
