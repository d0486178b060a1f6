import TestSupport

/// One change to the items, which is made both to the model and to a Realm.
enum Edit {
    enum Change {
        case size(Int)
        case upsertSize(Int)
        case code(Text?)
        case text(Text)
        case label(String?)
        case insertNumbers(Range<Int>, at: Int)
        case removeNumbers(Range<Int>)
        case addFriend(Int)
        case removeFriend(at: Int)
        case part(Int?)
        case lid(Int?)
    }

    case add(id: Int, serial: Int, size: Int)
    case delete(id: Int)
    case change(id: Int, Change)

    /// There are few of each, so that writers collide.
    static let idCount: Int = 16
    static let sizeCount: Int = 6
    private static let codeCount: Int = 16

    static func random(for items: Items, using random: inout SeededRandom) -> Edit {
        // Spread over all items, edits would seldom split or merge the nodes of a list, or reach the one observed.
        if let longest = items.withMostNumbers, random.oneIn(6) {
            return .change(id: longest.id, changeToNumbers(of: longest, using: &random))
        }
        guard let item = items[id: random.int(below: idCount)], !random.oneIn(40) else {
            let free = (0..<idCount).filter { items[id: $0] == nil }
            let id = free.isEmpty || random.oneIn(12) ? random.int(below: idCount) : random.pick(free)
            return add(id: id, using: &random)
        }
        return random.oneIn(7)
            ? .delete(id: item.id) : .change(id: item.id, change(to: item, in: items, using: &random))
    }

    static func add(id: Int, using random: inout SeededRandom) -> Edit {
        .add(id: id, serial: random.int(below: 1 << 40), size: random.int(below: sizeCount))
    }

    private static func change(to item: ItemValue, in items: Items, using random: inout SeededRandom) -> Change {
        let other = random.pick(items.all).id
        switch random.int(below: 14) {
        case 0, 1: return .size(random.int(below: sizeCount))
        case 2: return .upsertSize(random.int(below: sizeCount))
        case 3, 4:
            // Long codes spread their index over several blocks.
            return .code(random.oneIn(6) ? nil : Text(number: random.int(below: codeCount), padding: 300))
        case 5: return .text(.random(using: &random))
        case 6: return .label(random.oneIn(3) ? nil : "\(random.int(below: 100))")
        case 7..<10: return changeToNumbers(of: item, using: &random)
        case 10, 11:
            let removes = !item.friends.isEmpty && random.oneIn(3)
            return removes ? .removeFriend(at: random.int(below: item.friends.count)) : .addFriend(other)
        case 12: return .part(random.oneIn(4) ? nil : other)
        default: return .lid(random.oneIn(4) ? nil : other)
        }
    }

    private static func changeToNumbers(of item: ItemValue, using random: inout SeededRandom) -> Change {
        let count = item.numbers.count
        let place = random.int(below: count + 1)
        if random.int(below: 400) < count {
            return .removeNumbers(place..<min(count, place + random.pick([1, 2, 90, 500])))
        }
        // A hundred of these fill a leaf of the list's tree.
        let first = (1 << 60) + random.int(below: 1000) * 1000
        return .insertNumbers(first..<first + random.pick([1, 1, 2, 3, 120, 240]), at: place)
    }
}

extension Edit: CustomStringConvertible {
    var description: String {
        switch self {
        case .add(let id, let serial, let size): "add \(id) #\(serial) of size \(size)"
        case .delete(let id): "delete \(id)"
        case .change(let id, let change): "change \(id): \(change)"
        }
    }
}
