import ObjectDB
import TestSupport
import Testing

@Suite struct PropertyTypesTests {
    enum Size: String, PersistableEnum { case small, large }

    struct Celsius: CustomPersistable {
        var degrees: Double
        init(persistedValue: Double) { degrees = persistedValue }
        var persistableValue: Double { degrees }
    }

    struct Even: FailableCustomPersistable {
        let persistableValue: Int
        init?(persistedValue: Int) {
            guard persistedValue.isMultiple(of: 2) else { return nil }
            persistableValue = persistedValue
        }
    }

    final class StoredPoint: EmbeddedObject {
        @Persisted var x: Int
    }

    struct Point: CustomPersistable {
        var x = 0
        init(persistedValue: StoredPoint) { x = persistedValue.x }
        init(x: Int) { self.x = x }
        var persistableValue: StoredPoint { StoredPoint(value: [x]) }
    }

    /// Holds one type in every way that it can be held.
    final class Box<T: _PersistableInsideOptional>: Object {
        @Persisted var value: T
        @Persisted var optional: T?
        @Persisted var list: List<T>
        @Persisted var optionals: List<T?>
        @Persisted var map: Map<String, T>

        override static func className() -> String { "Box" }
    }

    /// Stores the values, and compares what a new launch reads with them through `image`.
    func roundTrip<T: _PersistableInsideOptional, Image: Equatable>(_ values: [T], by image: (T) -> Image) throws {
        let fixture = try Fixture(Box<T>.self)
        do {
            let realm = try fixture.open()
            try realm.write {
                for value in values {
                    let box = Box<T>()
                    (box.value, box.optional) = (value, value)
                    box.list.append(objectsIn: values)
                    realm.add(box)
                    box.optionals.append(objectsIn: [value, nil])
                    box.map["key"] = value
                }
                realm.create(Box<T>.self)
            }
        }
        let boxes = try fixture.open().objects(Box<T>.self)
        for (box, value) in zip(boxes, values.map(image)) {
            let read: [T?] = [box.value, box.optional, box.map["key"]] + Array(box.optionals)
            #expect(read.map { $0.map(image) } == [value, value, value, value, nil])
            #expect(Array(box.list).map(image) == values.map(image))
        }
        #expect(boxes.count == values.count + 1 && boxes.last?.optional == nil)
    }

    @Test func numbersComeBackBitForBit() throws {
        try roundTrip([true, false]) { $0 }
        try roundTrip([0, -1, Int.min, Int.max]) { $0 }
        try roundTrip([Int8.min, Int8.max]) { $0 }
        try roundTrip([Int16.min, Int16.max]) { $0 }
        try roundTrip([Int32.min, Int32.max]) { $0 }
        try roundTrip([Int64.min, Int64.max]) { $0 }
        try roundTrip([0, -0.0, 1.5, .nan, -.nan, -.infinity, .leastNonzeroMagnitude] as [Float], by: \.bitPattern)
        try roundTrip([0, -0.0, 0.1, .nan, -.nan, .infinity, -.greatestFiniteMagnitude] as [Double], by: \.bitPattern)
        try roundTrip(["1.50", "1234567890123456789012345678901234", .min, "NaN"] as [Decimal128], by: \.stringValue)
    }

    @Test func otherBuiltInTypesComeBackAsTheyWere() throws {
        try roundTrip(["", "a\0b", "e\u{301}", "é", String(repeating: "語", count: 5000)]) { Array($0.utf8) }
        try roundTrip([Data(), Data([0]), Data(repeating: 7, count: 129)]) { $0 }
        let dates = [Date(), .distantPast, .distantFuture, Date(timeIntervalSinceReferenceDate: 1e-300)]
        try roundTrip(dates, by: \.timeIntervalSinceReferenceDate.bitPattern)
        try roundTrip([UUID(), UUID()]) { $0 }
        try roundTrip([ObjectId(), .generate()]) { $0 }
    }

    @Test func enumsAndCustomTypesComeBack() throws {
        try roundTrip(Size.allCases) { $0 }
        try roundTrip([Celsius(persistedValue: 36.6)]) { $0 }
        try roundTrip([Even(persistedValue: 4)!]) { $0 }
    }

    final class Shape: Object {
        @Persisted var center: Point
        @Persisted var corners: List<Point>
        @Persisted var size: Size?
        @Persisted var even: Even?
    }

    @Test func aCustomTypeCanBeAnEmbeddedObject() throws {
        let realm = try makeRealm(Shape.self)
        let shape = try realm.write {
            let shape = realm.create(Shape.self, value: ["corners": [Point(x: 1), Point(x: 2)]])
            shape.center.x += 5
            return shape
        }
        #expect(shape.center == Point(x: 5) && Array(shape.corners.map(\.x)) == [1, 2])
        #expect(realm.count(of: "StoredPoint") == 3)
        #expect(shape.detached().center == Point(x: 5) && shape.detached().corners.last == Point(x: 2))
    }

    @Test func aStoredValueWithNoCaseReadsAsNilWhereItMay() throws {
        let realm = try makeRealm(Shape.self)
        try realm.write { realm.create(Shape.self).setValuesForKeys(["size": "huge", "even": 3]) }
        let shape = try #require(realm.objects(Shape.self).first)
        #expect(shape.size == nil && shape.even == nil)
        #expect(shape["size"] == nil)
        #expect(shape["even"] == nil)
        #expect(realm.dynamicObjects("Shape")[0]["size"] as? String == "huge")
    }

    @Test func aValueThatTheTypeCannotReadIsRefused() throws {
        let realm = try makeRealm(Box<Int8>.self)
        expectError(.invalidInput, mentioning: "Box.value", "Int8", "300") {
            try realm.write { realm.create(Box<Int8>.self, value: ["value": 300]) }
        }
    }

    static let unknownCases: [(String, any Sendable)] = [
        ("value", "huge"), ("list", ["small", "huge"]), ("map", ["a": "huge"]),
    ]

    @Test(arguments: unknownCases) func anUnknownCaseSetByNameFailsTheWrite(key: String, value: any Sendable) throws {
        let realm = try makeRealm(Box<Size>.self)
        let box = try realm.write { realm.create(Box<Size>.self, value: ["list": ["large"], "optionals": ["huge"]]) }
        expectError(.invalidInput, mentioning: "Box.\(key)", "huge") { try realm.write { box[key] = value } }
        expectError(.invalidInput, mentioning: "Box.\(key)", "huge") {
            try realm.write { realm.create(Box<Size>.self, value: [key: value]) }
        }
        #expect(box.value == .small && Array(box.list) == [.large] && Array(box.optionals) == [nil])
    }

    final class Defaults: Object {
        @Persisted var id: ObjectId
        @Persisted var uuid: UUID
        @Persisted var date: Date
        @Persisted var size: Size
        @Persisted var title = "untitled" { didSet { changes.append("\(oldValue) to \(title)") } }
        var changes: [String] = []
    }

    @Test func implicitDefaultsAreMadeOnceAndKept() throws {
        let (first, second) = (Defaults(), Defaults())
        let values = (first.id, first.uuid, first.date)
        #expect(first.id != second.id && first.uuid != second.uuid && abs(first.date.timeIntervalSinceNow) < 600)
        let realm = try makeRealm(Defaults.self)
        try realm.write { realm.add(first) }
        #expect((first.id, first.uuid, first.date) == values && first.size == .small && first.title == "untitled")
    }

    @Test func didSetRunsManagedOrNot() throws {
        let object = Defaults()
        object.title = "a"
        let realm = try makeRealm(Defaults.self)
        try realm.write {
            realm.add(object)
            object.title = "b"
        }
        #expect(object.changes == ["untitled to a", "a to b"])
        #expect(realm.objects(Defaults.self).first?.changes == [])
    }

    @Test func theSizeLimitHoldsFromBothSides() throws {
        let realm = try makeRealm(Box<Data>.self)
        let box = try realm.write { realm.create(Box<Data>.self, value: [Data(count: 256 << 20)]) }
        expectError(.invalidInput, mentioning: "Box.value", "limit") {
            try realm.write { box.value = Data(count: 256 << 20 + 1) }
        }
        #expect(box.value.count == 256 << 20)
    }
}
