import Foundation
import ObjectDBCore

/// The parts of a leaf of mixed values. A descriptor gives a value's type, and the value or its place in another part.
private struct MixedParts {
    let descriptors: Node
    let integers: Node?
    let pairs: Node?
    let strings: ByteRun?
    let nested: Node?
}

extension NodeReader {
    func mixedValues(_ node: Node) throws(DatabaseError) -> Leaf {
        try require(node.hasReferences && (4...6).contains(node.count), "a leaf of mixed values is malformed")
        func part(_ place: Int) throws(DatabaseError) -> Node? { node[place] == 0 ? nil : try numbers(at: node[place]) }
        let parts = MixedParts(
            descriptors: try numbers(at: node[0]), integers: try part(1), pairs: try part(2),
            strings: node[3] == 0 ? nil : try strings(self.node(at: node[3])), nested: try part(4))
        return Leaf(count: parts.descriptors.count) { index throws(DatabaseError) in
            try self.cell(describedBy: parts.descriptors[index], in: parts)
        }
    }

    private func cell(describedBy descriptor: Int64, in parts: MixedParts) throws(DatabaseError) -> Cell {
        guard descriptor != 0 else { return .null }
        let place = Int(descriptor >> 8)
        func number(in part: Node?, at index: Int) throws(DatabaseError) -> Int64 {
            guard let part, (0..<part.count).contains(index) else { throw file.damage("a mixed value is missing") }
            return part[index]
        }
        func pair() throws(DatabaseError) -> (Int64, Int64) {
            (try number(in: parts.pairs, at: 2 * place), try number(in: parts.pairs, at: 2 * place + 1))
        }
        func bytes() throws(DatabaseError) -> [UInt8] {
            guard let run = parts.strings, (0..<run.count).contains(place) else {
                throw file.damage("a mixed value is missing")
            }
            return try run.bytes(place) ?? []
        }
        switch RealmType(rawValue: descriptor & 0x1f - 1) {
        case .int:
            return .value(.int(descriptor & 0xe0 == 0 ? Int64(place) : try number(in: parts.integers, at: place)))
        case .bool: return .value(.bool(place != 0))
        case .float:
            return .value(
                .float(Float(bitPattern: UInt32(truncatingIfNeeded: try number(in: parts.integers, at: place)))))
        case .double:
            return .value(.double(Double(bitPattern: UInt64(bitPattern: try number(in: parts.integers, at: place)))))
        case .string: return .value(Value(text: try bytes()))
        case .binary: return .value(.data(Data(try bytes())))
        case .objectId: return .value(try identifier(bytes(), of: .objectId))
        case .uuid: return .value(try identifier(bytes(), of: .uuid))
        case .timestamp:
            let (seconds, nanoseconds) = try pair()
            return .value(try date(seconds: seconds, nanoseconds: nanoseconds))
        case .decimal:
            let (low, high) = try pair()
            let bits = UInt128(UInt64(bitPattern: high)) << 64 | UInt128(UInt64(bitPattern: low))
            return .value(Value(decimalBits: bits, width: 128))
        case .typedLink:
            let (table, key) = try pair()
            return .link(table: UInt32(truncatingIfNeeded: table), key: key)
        case .list: return .list(try number(in: parts.nested, at: place))
        case .dictionary: return .dictionary(try number(in: parts.nested, at: place))
        default: throw file.damage("a mixed value has an unknown type")
        }
    }
}
