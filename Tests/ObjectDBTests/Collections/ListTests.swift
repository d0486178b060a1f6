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
            #expect(try fixture.faults() == [])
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

    @Test func reorderingKeepsEmbeddedObjects() throws {
        let (realm, person) = try Zoo.writing()
        person["addresses"] = (0..<40).map { ["street": "\(10 + $0)", "previous": ["before \($0)"]] as [String: Any] }
        let (addresses, ascending) = (Array(person.addresses), (10..<50).map { "\($0)" })
        var random = SeededRandom(seed: 3)
        person.addresses.shuffle(using: &random)
        #expect(Array(person.addresses) != addresses)
        person.addresses.sort { $0.street > $1.street }
        #expect(Array(person.addresses.map(\.street)) == ascending.reversed())
        person.addresses.reverse()
        #expect(Array(person.addresses) == addresses)
        person.addresses.swapAt(0, 39)
        #expect(person.addresses.partition { $0.street >= "12" } == 2)
        person.addresses.sort(using: KeyPathComparator(\.hashValue))
        try realm.commitWrite()
        #expect(Set(person.addresses) == Set(addresses) && addresses.map(\.street) == ascending)
        #expect(realm.count(of: "Address") == 80)
    }

    @Test func sortingKeepsRepeatsValuesAndNestedCollections() throws {
        let (_, person) = try Zoo.writing()
        let dogs = (0..<3).map { Zoo.Dog(value: ["age": $0]) }
        person.dogs.append(objectsIn: [2, 0, 2, 1, 0, 1].map { dogs[$0] })
        person.dogs.sort { $0.age < $1.age }
        #expect(Array(person.dogs.map(\.age)) == [0, 0, 1, 1, 2, 2] && dogs.map(\.owners.count) == [2, 2, 2])

        person["scores"] = [2, 3, 1]
        person.scores.sort()
        #expect(Array(person.scores) == [1, 2, 3])

        person["extra"] = [[4], 3, [2], [1], 0] as [Any]
        var mixed = try #require(person.extra.listValue)
        func number(_ value: AnyRealmValue) -> Int { (value.listValue?[0] ?? value).intValue ?? -1 }
        mixed.sort { number($0) < number($1) }
        #expect(Array(mixed.map(number)) == [0, 1, 2, 3, 4])
    }
}
