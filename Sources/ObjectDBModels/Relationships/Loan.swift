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
    /// What a to-many held when it was lent: a long list itself, which follows the edits made in place, or a copy.
    private var base: (list: ModelList?, copy: [AnyModel]) = (nil, [])

    /// `@Model` writes the calls of this.
    public init(_ value: consuming Value, at slot: Int, of owner: some PersistentModel) {
        self.value = value
        self.owner = owner
        self.slot = slot
        let state = owner._modelState
        let property = state.type.properties[slot]
        guard property.isToMany else { return }
        let (address, list): (UInt, ModelList?) = withUnsafeMutablePointer(to: &self.value) { array in
            let list = state.locked {
                state.standing.slots[slot].list.flatMap {
                    $0.count >= ModelList.longLength && $0.isStorage(at: array) ? $0 : nil
                }
            }
            return (UInt(bitPattern: array), list)
        }
        base = (list, list == nil ? property.models(in: self.value) : [])
        guard list != nil else { return }
        self.address = address
        LentList.add(LentList(address: address, owner: owner, property: property))
    }

    /// Makes the value the property's. A to-many keeps what others have done to it meanwhile.
    public func end() {
        let state = owner._modelState
        let property = state.type.properties[slot]
        guard property.isToMany else { return state.setAny(value, at: slot, of: owner) }
        if let address { LentList.remove(at: address) }
        let lent: [AnyModel]? = withUnsafeMutablePointer(to: &value) { array in
            state.locked {
                base.list?.isStorage(at: array) == true ? nil : base.list?.models ?? base.copy
            }
        }
        if let lent { owner.relate(property, to: property.models(in: value), from: lent) }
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
