import Foundation
import ObjectDBCore
import Testing

@Suite struct ValueOrderTests {
    /// Ascending groups of equal values.
    static let ladder: [[Value]] = [
        [.null], [.bool(false)], [.bool(true)],
        [.double(.nan), .float(.nan)], [.double(-.infinity)], [.int(.min), .double(-0x1p63)], [.double(-0.5)],
        [.int(0), .double(-0.0), .float(0)], [.double(0.5), .float(0.5)], [.int(1 << 53), .double(0x1p53)],
        [.int(1 << 53 + 1)], [.int(.max)], [.double(0x1p63)],
        [.string("")], [.string("Z")], [.string("a")], [.string("e\u{301}")], [.string("\u{e9}")],
        [.data(Data())], [.data(Data([0]))], [.date(.distantPast)], [.date(.distantFuture)],
        [.objectId(ObjectIdValue(seconds: 1, suffix: 2))], [.uuid(UUID())], [.link(RowID(table: 1, key: 1))],
    ]

    @Test func everyPairComparesAndHashesByItsPlace() {
        Self.expectAscending(Self.ladder)
    }

    static func expectAscending(_ ladder: [[Value]]) {
        let placed = ladder.enumerated().flatMap { place, group in group.map { (place, $0) } }
        for (leftPlace, left) in placed {
            for (rightPlace, right) in placed {
                #expect(left.compare(right).signum() == (leftPlace - rightPlace).signum(), "\(left) and \(right)")
                #expect(leftPlace != rightPlace || left.hashValue == right.hashValue, "\(left) and \(right)")
            }
        }
    }
}
