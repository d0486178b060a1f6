import TestSupport
import Testing

@testable import ObjectDBCore

struct RankedListTests {
    @Test(arguments: [0, 1, 128, 129, 2048]) func randomEditsKeepItsInvariants(start: Int) throws {
        var random = SeededRandom(seed: UInt64(start))
        var array = Array(0..<MemberID(start))
        var list = RankedList(array)
        for round in 0..<20 {
            for _ in 0..<600 {
                if round < 8 {
                    let (id, index) = (random.next(), random.int(below: array.count + 1))
                    array.insert(id, at: index)
                    list.insert(id, at: index)
                } else if !array.isEmpty {
                    // Removing near the front empties whole nodes.
                    let index = random.int(below: min(array.count, 200))
                    array.remove(at: index)
                    list.remove(at: index)
                }
            }
            let (fault, all) = (list.brokenInvariant(), list.all)
            try #require(fault == nil, "round \(round)")
            try #require(all == array, "round \(round)")
        }
    }
}
