import ObjectDBCore

// The short way of an accessor. Each gives nil or false, having done nothing, where it takes the general way.

extension _ModelState {
    @usableFromInline
    func plainInt(at slot: Int) -> Int? { if case .int(let value) = plainValue(at: slot) { Int(value) } else { nil } }

    @usableFromInline
    func plainBool(at slot: Int) -> Bool? { if case .bool(let value) = plainValue(at: slot) { value } else { nil } }

    @usableFromInline
    func plainDouble(at slot: Int) -> Double? {
        if case .double(let value) = plainValue(at: slot) { value } else { nil }
    }

    @usableFromInline
    func plainString(at slot: Int) -> String? {
        if case .string(let value) = plainValue(at: slot) { value } else { nil }
    }

    @usableFromInline
    func setPlain(_ value: Int, at slot: Int) -> Bool { setPlain(.int(Int64(value)), at: slot) }

    @usableFromInline
    func setPlain(_ value: Bool, at slot: Int) -> Bool { setPlain(.bool(value), at: slot) }

    @usableFromInline
    func setPlain(_ value: Double, at slot: Int) -> Bool { setPlain(.double(value), at: slot) }

    @usableFromInline
    func setPlain(_ value: String, at slot: Int) -> Bool { setPlain(.string(value), at: slot) }

    @inline(__always)
    private func plainValue(at slot: Int) -> Value {
        withBorrowedLock { lock in
            guard survivor == nil, signals == nil, isCurrent, !lock.isTrackingReads(of: slot, for: self),
                case .value(let value) = slots[slot]
            else { return .null }
            return value
        }
    }

    @inline(__always)
    private func setPlain(_ value: consuming Value, at slot: Int) -> Bool {
        guard type.primitiveSlots >> slot & 1 != 0 else { return false }
        return withBorrowedLock { [value] _ in
            guard phase == .unmanaged, signals == nil else { return false }
            slots[slot] = .value(value)
            return true
        }
    }

    @inline(__always)
    private var isCurrent: Bool {
        guard let view = view.map(Unmanaged.passUnretained) else { return true }
        return view._withUnsafeGuaranteedRef { $0.epoch == epoch && !$0.mayHaveOwnSaves }
    }
}
