import SwiftData
import TestSupport
import Testing

/// The `Codable` type of an attribute changes between opens.
@Suite struct ShapeTests {
    enum Finish: String, Codable { case matt, gloss }

    enum FewerFinishes: String, Codable { case matt }

    enum Lenient: String, Codable {
        case matt, other

        init(from decoder: any Decoder) throws { self = Lenient(rawValue: try String(from: decoder)) ?? .other }
    }

    enum Plain: Codable { case matt, gloss }

    enum FewerPlain: Codable { case matt }

    protocol Shape: Codable {
        init(width: Int, isGlossy: Bool)
        var facts: [String: Int] { get }
    }

    struct First: Shape {
        var width: Int
        var finish: Finish?
        init(width: Int, isGlossy: Bool) { (self.width, finish) = (width, isGlossy ? .gloss : .matt) }
        var facts: [String: Int] { ["width": width, "gloss": finish == .gloss ? 1 : 0] }
    }

    struct Deeper: Shape {
        var width: Int
        var depth = 7
        var finish: Finish?
        init(width: Int, isGlossy: Bool) { (self.width, finish) = (width, isGlossy ? .gloss : .matt) }
        var facts: [String: Int] { ["width": width, "gloss": finish == .gloss ? 1 : 0, "depth": depth] }
    }

    struct Duller: Shape {
        var width: Int
        var finish: FewerFinishes?
        init(width: Int, isGlossy: Bool) { (self.width, finish) = (width, .matt) }
        var facts: [String: Int] { ["width": width, "gloss": 0] }
    }

    struct Strict: Shape {
        var width: Int8
        var finish: FewerFinishes
        init(width: Int, isGlossy: Bool) { (self.width, finish) = (Int8(clamping: width), .matt) }
        var facts: [String: Int] { ["width": Int(width), "gloss": 0] }
    }

    protocol Holder: PersistentModel {
        associatedtype Value
        var value: Value { get set }
        init()
    }

    enum A {
        @Model final class Box: Holder {
            var value = First(width: 0, isGlossy: false)
            init() {}
        }
    }
    enum B {
        @Model final class Box: Holder {
            var value = Deeper(width: 0, isGlossy: false)
            init() {}
        }
    }
    enum C {
        @Model final class Box: Holder {
            var value = Duller(width: 0, isGlossy: false)
            init() {}
        }
    }
    enum D {
        @Model final class Box: Holder {
            var value = Strict(width: 0, isGlossy: false)
            init() {}
        }
    }
    enum Raw {
        @Model final class Box: Holder {
            var value = Finish.gloss
            init() {}
        }
    }
    enum Fewer {
        @Model final class Box: Holder {
            var value = FewerFinishes.matt
            init() {}
        }
    }
    enum Maybe {
        @Model final class Box: Holder {
            var value: FewerFinishes?
            init() {}
        }
    }
    enum Fallback {
        @Model final class Box: Holder {
            var value = Lenient.matt
            init() {}
        }
    }
    enum Cases {
        @Model final class Box: Holder {
            var value: [Plain?] = [.gloss, .matt]
            init() {}
        }
    }
    enum FewerCases {
        @Model final class Box: Holder {
            var value: [FewerPlain?] = []
            init() {}
        }
    }
    enum Many {
        @Model final class Box: Holder {
            var value: [First] = []
            init() {}
        }
    }
    enum ManyDeeper {
        @Model final class Box: Holder {
            var value = [Deeper(width: 0, isGlossy: false)]
            init() {}
        }
    }
    enum OptionalStruct {
        @Model final class Box: Holder {
            var value: First?
            init() {}
        }
    }
    enum OptionalCase {
        @Model final class Box: Holder {
            var value: Plain?
            init() {}
        }
    }
    enum Number {
        @Model final class Box: Holder {
            var value = 300
            init() {}
        }
    }
    enum Byte {
        @Model final class Box: Holder {
            var value: Int8 = 0
            init() {}
        }
    }
    enum Numbers {
        @Model final class Box: Holder {
            var value: [Int] = []
            init() {}
        }
    }
    enum Words {
        @Model final class Box: Holder {
            var value: [String] = []
            init() {}
        }
    }

    let directory: TemporaryDirectory

    init() throws {
        directory = try TemporaryDirectory()
    }

    private func open<T: Holder>(_ type: T.Type, allowsSave: Bool = true) throws -> ModelContext {
        ModelContext(
            try ModelContainer(for: type, configurations: .init(url: directory.file(), allowsSave: allowsSave)))
    }

    private func values<T: Holder>(_ type: T.Type, allowsSave: Bool = true) throws -> [T.Value] {
        try open(type, allowsSave: allowsSave).all(type).map(\.value)
    }

    @Test(arguments: 0..<6 as Range<UInt64>) func everyValueIsReadOrOpeningThrows(seed: UInt64) throws {
        var random = SeededRandom(seed: seed)
        var stored: [(width: Int, isGlossy: Bool)] = []
        func use<T: Holder>(_ type: T.Type) throws where T.Value: Shape {
            guard T.self != D.Box.self || stored.allSatisfy({ $0.width < 128 && !$0.isGlossy }) else {
                #expect(failure { try open(type) }.contains("Cannot read"))
                return
            }
            let context = try open(type)
            let boxes = try context.all(type)
            #expect(boxes.map(\.value.facts) == stored.map { T.Value(width: $0.width, isGlossy: $0.isGlossy).facts })
            let value = T.Value(width: 1 + stored.count + random.int(below: 130), isGlossy: random.oneIn(4))
            let written = (value.facts["width"]!, value.facts["gloss"] == 1)
            if let place = boxes.indices.randomElement(using: &random), random.oneIn(2),
                stored[place].width != written.0
            {
                (boxes[place].value, stored[place]) = (value, written)
            } else {
                let box = T()
                box.value = value
                context.insert(box)
                stored.append(written)
            }
            try context.save()
        }
        for _ in 0..<12 {
            switch random.int(below: 4) {
            case 0: try use(A.Box.self)
            case 1: try use(B.Box.self)
            case 2: try use(C.Box.self)
            default: try use(D.Box.self)
            }
        }
    }

    @Test(arguments: [true, false]) func aLostCaseIsRefusedAndNamed(allowsSave: Bool) throws {
        try open(Raw.Box.self).saved(Raw.Box())
        let message = failure { try open(Fewer.Box.self, allowsSave: allowsSave) }
        #expect(message.contains(#"Cannot read "gloss" from 'Box.value' as FewerFinishes"#))
        #expect(try values(Raw.Box.self) == [.gloss])
    }

    @Test func anOptionalReadsALostCaseAsNilInQueriesToo() throws {
        try open(Raw.Box.self).saved(Raw.Box())
        for _ in 0..<2 {
            let found = try open(Maybe.Box.self).fetch(
                FetchDescriptor(predicate: #Predicate<Maybe.Box> { $0.value == nil }))
            #expect(found.map(\.value) == [nil])
        }
        #expect(try values(Raw.Box.self) == [.gloss])
    }

    @Test func anEnumsOwnDecoderIsHonouredInQueriesToo() throws {
        try open(Raw.Box.self).saved(Raw.Box())
        let other = Lenient.other
        let descriptor = FetchDescriptor(predicate: #Predicate<Fallback.Box> { $0.value == other })
        #expect(try open(Fallback.Box.self).fetch(descriptor).map(\.value) == [.other])
    }

    @Test func aLostCaseInsideAValueIsNilWhereItMayBe() throws {
        try open(Cases.Box.self).saved(Cases.Box())
        #expect(try values(FewerCases.Box.self) == [[nil, .matt]])
    }

    @Test func aValueBecomesAnArrayButAFieldWithNoKnownDefaultIsRefused() throws {
        try open(A.Box.self).saved(A.Box())
        let context = try open(Many.Box.self)
        try context.transaction { try context.all(Many.Box.self)[0].value.append(First(width: 1, isGlossy: true)) }
        #expect(try values(Many.Box.self).map { $0.map(\.width) } == [[0, 1]])
        #expect(failure { try open(ManyDeeper.Box.self) }.contains("depth"))
    }

    @Test func numbersKeepTheirValuesOrAreRefused() throws {
        try open(Number.Box.self).saved(Number.Box())
        #expect(failure { try open(Byte.Box.self) }.contains("Cannot read 300"))
        #expect(try values(Numbers.Box.self) == [[300]])
        #expect(failure { try open(Words.Box.self) }.contains("[300]"))
    }

    @Test func whatAnOlderProgramWritesMeanwhileIsCheckedAtTheNextOpen() throws {
        let older = try open(Raw.Box.self)
        _ = try open(Fewer.Box.self)
        try older.saved(Raw.Box())
        #expect(failure { try open(Fewer.Box.self) }.contains("gloss"))
    }

    @Test func valuesAreCheckedOnlyOnce() throws {
        try open(A.Box.self).saved(A.Box())
        _ = try open(B.Box.self)
        let contents = try Data(contentsOf: directory.file())
        _ = try open(B.Box.self)
        #expect(try Data(contentsOf: directory.file()) == contents)
    }

    @Test func aStructIsNotTakenForALostCase() throws {
        let box = OptionalStruct.Box()
        box.value = First(width: 1, isGlossy: true)
        try open(OptionalStruct.Box.self).saved(box)
        #expect(failure { try open(OptionalCase.Box.self) }.contains("Cannot read"))
    }

    @Test func assigningAMendedValueStoresIt() throws {
        try open(A.Box.self).saved(A.Box())
        let context = try open(B.Box.self)
        try context.all(B.Box.self)[0].value.depth = 7
        #expect(context.hasChanges)
    }

    @Model final class Oddities {
        var link: URL?
        var amounts: [Decimal] = []
        init() {}
    }

    @Test func foundationsOddValuesAreKeptOrRefused() throws {
        let (context, model) = (try ModelContext.fresh(Oddities.self), Oddities())
        (model.link, model.amounts) = (URLComponents().url, [.nan])
        #expect(failure { try context.saved(model) }.contains("could not be read back"))
        model.amounts = []
        try context.save()
        #expect(try context.sibling.all(Oddities.self)[0].link == URLComponents().url)
    }

    struct OneWay: Codable {
        var cents = 1
        init() {}
        init(from decoder: any Decoder) throws {
            cents = Int(try decoder.container(keyedBy: CodingKeys.self).decode(String.self, forKey: .cents)) ?? 0
        }
    }

    @Model final class Offer {
        var price = OneWay()
        init() {}
    }

    @Test func aValueThatCannotBeReadBackIsNotSaved() throws {
        #expect(failure { try ModelContext.fresh(Offer.self).saved(Offer()) }.contains("could not be read back"))
    }
}
