import ObjectDB
import TestSupport
import Testing

@Suite struct ListTests {
    @Test(arguments: [false, true]) func everyEditMatchesAnArray(managed: Bool) throws {
        let list = managed ? try Zoo.writing().person.scores : List<Int>()
        var array: [Int] = []
        var random = SeededRandom(seed: 1)
        for value in 0..<400 {
            let (index, gap) = (random.int(below: max(array.count, 1)), random.int(below: array.count + 1))
            let offsets = IndexSet(array.indices.filter { _ in random.oneIn(6) })
            switch array.count < 4 ? 0 : random.int(below: 9) {
            case 0, 1:
                list.insert(contentsOf: value..<value + 4, at: gap)
                array.insert(contentsOf: value..<value + 4, at: gap)
            case 2:
                list.remove(at: index)
                array.remove(at: index)
            case 3:
                list.remove(atOffsets: offsets)
                for offset in offsets.reversed() { array.remove(at: offset) }
            case 4:
                list.removeFirst()
                list.removeLast(2)
                array = Array(array.dropFirst().dropLast(2))
            case 5:
                list.move(fromOffsets: offsets, toOffset: gap)
                let rest = array.indices.filter { !offsets.contains($0) }
                let order: [Int] = rest.filter { $0 < gap } + Array(offsets) + rest.filter { $0 >= gap }
                array = order.map { array[$0] }
            case 6:
                list.replaceSubrange(index..., with: [value, -value])
                array.replaceSubrange(index..., with: [value, -value])
            case 7:
                list[0..<2] = list[2..<4]
                array[0..<2] = array[2..<4]
            default:
                list[index] += 1
                list.insert(value, at: gap)
                array[index] += 1
                array.insert(value, at: gap)
            }
            try #require(Array(list) == array && list.last == array.last)
            try #require(list.index(of: value) == array.firstIndex(of: value))
        }
    }

    final class Log: Object {
        @Persisted var lines: List<String>
    }

    /// Long strings make small leaves, so this many need branches of branches.
    @Test func aLongListStaysRightAsItSplitsAndShrinks() throws {
        let fixture = try Fixture(Log.self)
        var random = SeededRandom(seed: 2)
        var array: [String] = []
        for round in 0..<6 {
            let realm = try fixture.open()
            try realm.write {
                let lines = (realm.objects(Log.self).first ?? realm.create(Log.self)).lines
                try #require(Array(lines) == array)
                for number in 0..<1000 {
                    let index = random.oneIn(3) ? array.count : random.int(below: array.count + 1)
                    if round < 3 {
                        array.insert(String(repeating: "\(number) ", count: random.int(below: 100)), at: index)
                        lines.insert(array[index], at: index)
                    } else {
                        lines.remove(at: max(0, index - 1))
                        array.remove(at: max(0, index - 1))
                    }
                }
                try #require(array.indices.allSatisfy { lines[$0] == array[$0] })
            }
        }
        #expect(try fixture.open().objects(Log.self)[0].lines.isEmpty)
    }

    @Test(arguments: [false, true]) func assigningCopiesTheContents(managed: Bool) throws {
        let person = managed ? try Zoo.writing().person : Zoo.Person()
        let (held, other) = (person.scores, List<Int>())
        other.append(1)
        person.scores = other
        person.scores = person.scores
        other.append(2)
        #expect(Array(held) == [1] && held == person.scores && held != other)
        #expect(AnyRealmCollection(held) == AnyRealmCollection(person.scores) && AnyRealmCollection(held).sum() == 1)
    }
}
