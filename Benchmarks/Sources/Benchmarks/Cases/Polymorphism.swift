import ObjectDB

private class Vehicle: Object {
    @Persisted(primaryKey: true) var id: Int
    @Persisted var weight: Int

    override class func isPolymorphic() -> Bool { true }
}

private final class Car: Vehicle {
    @Persisted var seats: Int
}

private final class Truck: Vehicle {
    @Persisted var load: Int
}

/// As wide as a car or a truck.
private final class Cart: Object {
    @Persisted(primaryKey: true) var id: Int
    @Persisted var weight: Int
    @Persisted var seats: Int
}

/// Queries on a base class whose objects are of two subclasses in no order, against the same on one class.
@MainActor
func runPolymorphism(_ bench: Bench) throws {
    guard bench.wants("polymorphism") else { return }
    let realm = try bench.newRealm(Car.self, Truck.self, Cart.self)
    try realm.write {
        for id in 0..<bench.rows {
            let (vehicle, cart) = ((id &* 2_654_435_761) >> 16 & 1 == 0 ? Car() : Truck(), Cart())
            (vehicle.id, cart.id) = (id, id)
            (vehicle.weight, cart.weight) = (id * 7919 % 1000, id * 7919 % 1000)
            realm.add([vehicle, cart])
        }
    }

    bench.measure("polymorphism count", target: 1.2, answer: 500_000, repeats: Bench.repeats) {
        realm.objects(Vehicle.self).where { $0.weight < 500 }.count
    } baseline: {
        realm.objects(Cart.self).where { $0.weight < 500 }.count
    }
    bench.measure("polymorphism top", target: 1.2, repeats: Bench.repeats) {
        realm.objects(Vehicle.self).sorted(by: \.weight).prefix(100).reduce(0) { $0 + $1.id }
    } baseline: {
        realm.objects(Cart.self).sorted(by: \.weight).prefix(100).reduce(0) { $0 + $1.id }
    }
    bench.measure("polymorphism objects", target: 1.2, repeats: Bench.repeats) {
        realm.objects(Vehicle.self).where { $0.weight < 500 }.reduce(0) { $0 + $1.weight }
    } baseline: {
        realm.objects(Cart.self).where { $0.weight < 500 }.reduce(0) { $0 + $1.weight }
    }
}
