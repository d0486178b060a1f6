import Foundation
import ObjectDBCore
import Testing

@testable import ObjectDBExchange

struct ImportTests {
    private let clean = [
        #"[1,"Tea, green",1234.5,"2024-03-25T00:00:00Z",2,[],null,null]"#, #"[2,"Café",2.0,null,null,[],null,null]"#,
    ]

    @Test(arguments: [
        Shop.csv, "\u{feff}" + Shop.csv.replacing("\n", with: "\r\n"), Shop.csv.replacing("\n", with: "\r"),
        "id, fullName, price, sold, parent\n1, \"Tea, green\", 1234.5, 2024-03-25, 2\n2, Café, 2, , \n",
        "Stock list;;\n\nID; Full Name ;PRICE;sold;parent;\n;;;;;\n1;Tea, green;1.234,5;25.03.2024;2;\n\n2;Café;2,0;;;",
        "price\tfull_name\tid\tsold\tparent\n1,234.50\tTea, green\t1.0\tMar 25, 2024\t2\n 2 \tCafé\t2\t\t\n",
        #"{"ID":1,"fullName":"Tea, green","price":"1234.5","sold":"3/25/2024","parent":2}"# + "\n\n"
            + #"{"id":2,"fullName":"Café","price":2,"sold":null}"#,
    ])
    func filesAsPeopleSaveThemGiveOneResult(text: String) throws {
        #expect(try Shop(text).rows == clean)
    }

    @Test(arguments: [String.Encoding.utf16, .windowsCP1252]) func otherEncodingsAreRead(encoding: String.Encoding)
        throws
    {
        let (shop, bytes) = (try Shop(), Array(Shop.csv.data(using: encoding)!))
        if encoding != .utf16 { expectRefusal("Line 3: the text is not UTF-8") { try shop.load(bytes) } }
        try shop.load(bytes, encoding: .windows1252)
        #expect(shop.rows == clean)
    }

    @Test(arguments: [
        ("9,a,x,,", "Line 3, field 'price': 'x' is not a valid Double"),
        ("9,a,1e999,,", "Line 3, field 'price'"),
        ("9,a,,,", "Line 3, field 'price'"),
        ("9.5,a,1,,", "Line 3, field 'id'"),
        ("9223372036854775808,a,1,,", "Line 3, field 'id'"),
        ("9,a,\"1,234\",,", "could be 1234 or 1.234. Pass --decimal"),
        ("9,a,1,01/02/2024,", "Pass --date-order"),
        ("9,a,1,2023-02-29,", "Line 3, field 'sold'"),
        ("9,a,1,,77", "Line 3, field 'parent': no object of class 'Item' has the key '77'"),
        ("1,a,1,,", "Line 3, field 'id'"),
        ("9,Café,1,,", "Line 3, field 'fullName': 'Item.fullName' must be unique"),
        ("9,fine,1,,", "Line 3, field 'fullName'"),
        ("9.000,a,1,,", "could be 9.000 or 9000. Pass --decimal"),
        (#"9,a,1,,"{""$class"":""Box"",""$row"":0}""#, "Line 3, field 'parent': the link is to class 'Box'"),
        ("9,a,1", "Line 3: the header has 5 cells, but this row has 3"),
        ("9,\"a,1,,\n\n", "Line 3: a cell has no closing quote"),
    ])
    func aFaultNamesItsPlaceAndLoadsNothing(row: String, words: String) throws {
        let shop = try Shop(Shop.csv)
        let text = "id,fullName,price,sold,parent\n8,fine,1,,\n" + row
        expectRefusal(words) { try shop.load(Array(text.utf8)) }
        #expect(shop.rows == clean)
    }

    @Test func optionsSettleDoubtsAndUpdate() throws {
        let shop = try Shop(Shop.csv)
        let bytes = Array("id;price;sold;colour\n2;1.234;01/02/2024 1:30 PM;red".utf8)
        expectRefusal("field 'colour'") { try shop.load(bytes) }
        try shop.load(bytes) {
            ($0.updates, $0.ignoresUnknownFields) = (true, true)
            ($0.spelling.decimalMark, $0.spelling.dateOrder) = (.comma, .dayFirst)
        }
        #expect(shop.rows == [clean[0], #"[2,"Café",1234.0,"2024-02-01T13:30:00Z",null,[],null,null]"#])
    }

    @Test func anUpdateMaySwapUniqueValuesAndAClashNamesItsLine() throws {
        let shop = try Shop(Shop.csv)
        func update(_ text: String) throws { try shop.load(Array(text.utf8)) { $0.updates = true } }
        try update("id,fullName\n1,Café\n2,Tea\n")
        expectRefusal("Line 3, field 'fullName': 'Item.fullName' must be unique") {
            try update("id,fullName,price\n3,Milk,1\n4,Tea,1\n5,Rice,1\n")
        }
        try update("fullName,price\nTea,7\n")
        #expect(try shop.session.values("fullName") == [.string("Café"), .string("Tea")])
        #expect(try shop.session.values("price") == [.double(1234.5), .double(7)])
    }

    @Test func aLoneCellThatRepeatsTheHeaderIsAValue() throws {
        let session = try makeSession([
            Entity(name: "Item", properties: [.init(name: "word", type: ColumnType(.string))])
        ])
        _ = try Importer.load(
            TextInput(Array("word\nletter\nword\n".utf8)), into: session.classes[0].rootClass, of: session)
        #expect(try session.values("word") == [.string("letter"), .string("word")])
    }

    @Test func textStaysTextWhereAnyTypeWillDo() throws {
        let cells = ["007", "Nan", "+49", #""""quoted""""#, "-0.5", "0", "true"]
        let shop = try Shop("id,fullName,price,extra\n" + cells.enumerated().map { "\($0),\($0),0,\($1)\n" }.joined())
        let texts = ["007", "Nan", "+49", #""quoted""#].map(Value.string)
        #expect(try shop.session.values("extra") == texts + [.double(-0.5), .int(0), .bool(true)])
    }

    @Test func anExponentIsNotAGroupOfThousands() throws {
        #expect(try Shop("id;fullName;price\n1.2e3;a;1.2e3").rows == [#"[1200,"a",1200.0,null,null,[],null,null]"#])
    }

    @Test func nestedValuesComeBackThroughCSV() throws {
        let shop = try Shop(Shop.json.replacing("\"b\"", with: "\"'=b;\\n\""))
        #expect(shop.rows[0] == #"[1,"aé😀",100.0,null,2,["x","y"],null,null]"#)
        #expect(shop.rows[1] == #"[2,"'=b;\n",-1.0,null,null,[],{"size":3},{"k":[1,2.5,true,null]}]"#)
        #expect(try Shop(shop.items.csv).rows == shop.rows)
    }

    @Test func anEmptyFileIsNotAnEmptyList() throws {
        expectRefusal("no data") { try Shop().load([]) }
        #expect(try Shop("[]").rows.isEmpty)
    }

    @Test func limitsHoldFromBothSides() throws {
        func nested(_ depth: Int) -> String {
            #"{"id":1,"fullName":"","price":1,"extra":"# + String(repeating: "[", count: depth - 1)
                + String(repeating: "]", count: depth - 1) + "}"
        }
        #expect(try Shop(nested(100)).items.count == 1)
        expectRefusal("nested more than 100 deep") { try Shop(nested(101)) }
        #expect(try Shop(String(repeating: "title\n", count: 20) + Shop.csv).rows == clean)
        expectRefusal("no header row") { try Shop(String(repeating: "title\n", count: 21) + Shop.csv) }
    }
}
