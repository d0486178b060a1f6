import ObjectDB
import TestSupport
import Testing

/// Live results over a hierarchy, and copies kept up by their notifications, against a plain array.
@MainActor struct PolymorphismDifferentialTests {
    private struct Plain: Equatable {
        let id: Int
        let kind: String
        var age: Int
        var color: String?
        var friend: Int?

        var isDog: Bool { kind == "Dog" || kind == "Puppy" }
    }

    private final class Watched {
        let read: () -> [Plain]
        let expect: ([Plain]) -> [Plain]
        var replayed: [Plain] = []
        var token: NotificationToken?

        init<T: Shelter.Animal>(_ results: Results<T>, _ expect: @escaping ([Plain]) -> [Plain]) {
            self.expect = expect
            read = { results.map(Self.plain) }
            token = results.observe { [unowned self] change in
                switch change {
                case .initial(let now): replayed = now.map(Self.plain)
                case .update(let now, let deletions, let insertions, let modifications):
                    let changed = Set(modifications.map { replayed[$0].id })
                    for index in deletions.reversed() { replayed.remove(at: index) }
                    for index in insertions { replayed.insert(Self.plain(now[index]), at: index) }
                    for index in replayed.indices where changed.contains(replayed[index].id) {
                        replayed[index] = Self.plain(now[index])
                    }
                case .error(let error): Issue.record(error)
                }
            }
        }

        private static func plain(_ animal: Shelter.Animal) -> Plain {
            Plain(
                id: animal.id, kind: "\(type(of: animal))", age: animal.age,
                color: (animal as? Shelter.Dog)?.color ?? (animal as? Shelter.Cat).map { "\($0.color)" },
                friend: animal.friend?.id)
        }
    }

    @Test(arguments: 1...3 as ClosedRange<UInt64>) func resultsAndNotificationsAgreeWithAnArray(seed: UInt64) throws {
        let fixture = try Shelter.fixture()
        let realm = try fixture.open()
        var random = SeededRandom(seed: seed)
        var array: [Plain] = []
        var nextID = 0
        let (animals, dogs) = (realm.objects(Shelter.Animal.self), realm.objects(Shelter.Dog.self))
        let watched = [
            Watched(animals) { $0 },
            Watched(dogs) { $0.filter(\.isDog) },
            Watched(dogs.where { $0.age == 2 }) { $0.filter { $0.isDog && $0.age == 2 } },
            Watched(dogs.sorted(by: \.color)) { $0.filter(\.isDog).sorted { ($0.color!, $0.id) < ($1.color!, $1.id) } },
            Watched(realm.objects(Shelter.Cat.self).where { $0.color > 1 }) {
                $0.filter { $0.kind == "Cat" && $0.color! > "1" }
            },
            Watched(animals.where { !$0.is(Shelter.Puppy.self) && $0.age < 3 }) {
                $0.filter { $0.kind != "Puppy" && $0.age < 3 }
            },
            Watched(animals.where { $0.as(Shelter.Puppy.self).color == "1" || $0.is(Shelter.Cat.self) }) {
                $0.filter { $0.kind == "Puppy" && $0.color == "1" || $0.kind == "Cat" }
            },
            Watched(animals.where { $0.friend.as(Shelter.Dog.self).age > 1 }) { all in
                let wanted = Set(all.filter { $0.isDog && $0.age > 1 }.map(\.id))
                return all.filter { $0.friend.map(wanted.contains) == true }
            },
        ]

        func add() {
            let type = random.pick([Shelter.Animal.self, Shelter.Dog.self, Shelter.Puppy.self, Shelter.Cat.self])
            let animal = type.init(value: ["id": nextID, "age": random.int(below: 5)])
            realm.add(animal)
            let color = animal is Shelter.Dog ? "brown" : animal is Shelter.Cat ? "7" : nil
            array.append(Plain(id: nextID, kind: "\(type)", age: animal.age, color: color))
            nextID += 1
        }

        func change() {
            guard !array.isEmpty, !random.oneIn(3) else { return add() }
            let (index, number) = (random.int(below: array.count), random.int(below: 5))
            let animal = animals[index]
            switch random.int(below: 4) {
            case 0: (animal.age, array[index].age) = (number, number)
            case 1:
                (animal as? Shelter.Dog)?.color = "\(number)"
                (animal as? Shelter.Cat)?.color = number
                array[index].color = array[index].color.map { _ in "\(number)" }
            case 2:
                let friend = random.int(below: array.count)
                (animal.friend, array[index].friend) = (animals[friend], array[friend].id)
            default:
                let id = array.remove(at: index).id
                realm.delete(animal)
                for place in array.indices where array[place].friend == id { array[place].friend = nil }
            }
        }

        // The objects then lie on both sides of a chunk's end.
        try realm.write {
            for _ in 0..<485 { add() }
            realm.delete(animals.where { $0.id < 470 })
            array.removeFirst(470)
        }
        for round in 0..<30 {
            let before = array
            realm.beginWrite()
            for _ in 0...random.int(below: 8) { change() }
            if random.oneIn(6) {
                realm.cancelWrite()
                array = before
            } else {
                try realm.commitWrite()
            }
            realm.refresh()
            for (number, query) in watched.enumerated() {
                try #require(query.read() == query.expect(array), "query \(number), round \(round)")
                try #require(query.replayed == query.expect(array), "notifications of \(number), round \(round)")
            }
        }
        #expect(try fixture.faults() == [])
    }
}
