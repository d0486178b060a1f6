import Foundation
import ObjectDBCore
import Testing

@testable import ObjectDBExchange

struct CSVTests {
    /// A class whose columns are called a, b and so on, loaded from some text.
    private struct Sheet {
        let session: Session
        let remarks: [String]

        init(_ types: [ColumnType], _ text: String, indexes: [Entity.Index] = []) throws {
            let properties = zip(["a", "b", "c"], types).map { Entity.Property(name: $0, type: $1) }
            session = try makeSession([Entity(name: "Item", properties: properties, indexes: indexes)])
            var options = Importer.Options()
            var remarks: [String] = []
            options.notify = { remarks.append($0) }
            _ = try Importer.load(
                TextInput(Array(text.utf8)), into: session.classes[0].rootClass, of: session, options: options)
            self.remarks = remarks
        }

        var table: Table { session.classes[0] }

        var csv: String { withExtendedLifetime(session) { table.csv } }

        var rows: [String] {
            withExtendedLifetime(session) { table.rows.map { JSON.array(table.fields(of: $0)).text } }
        }
    }

    private static let text = ColumnType(.string)
    private static let optionalText = ColumnType(.string, isOptional: true)
    private static let any = ColumnType(.any, isOptional: true)
    private static let awkward = [
        "", " ", "\u{a0}", "\n", "\r\n", "\"", "'", "''", "' ", "a", "b", " a", ",", ";a;A;b;B;", "=1", "'=1", "-5",
        "'-5",
        "5", "'5", "true", "null", "[1]", #"{"a":1}"#, #""x""#, "\u{feff}a", "\0",
    ].map(JSON.string)

    @Test(arguments: [[text], [optionalText], [any], [text, text], [optionalText, optionalText], [any, any]])
    func everyRowThatIsWrittenIsReadBack(types: [ColumnType]) throws {
        let values = Self.awkward + (types[0].isOptional ? [.null] : []) + (types[0] == Self.any ? [.number("-5")] : [])
        let rows = types.count == 1 ? values.map { [$0] } : values.flatMap { first in values.map { [first, $0] } }
        let original = try Sheet(types, JSON.array(rows.map { .object(Array(zip(["a", "b"], $0))) }).text)
        #expect(original.rows == rows.map { JSON.array($0).text })
        let copy = try Sheet(types, original.csv).rows
        #expect(copy.count == rows.count)
        for (old, new) in zip(original.rows, copy) { #expect(Array(old.utf8) == Array(new.utf8), "\(old) is \(new)") }
    }

    @Test func linksComeBackWhateverTheirKeys() throws {
        let types = [Self.text, ColumnType(.link, isOptional: true, target: "Item")]
        let key = [Entity.Index(["a"], kind: .primaryKey)]
        let records = Self.awkward.map { JSON.object([("a", $0), ("b", $0)]) }
        let original = try Sheet(types, JSON.array(records).text, indexes: key)
        #expect(try Sheet(types, original.csv, indexes: key).rows == original.rows)
    }

    @Test func onlyFiniteNumbersMayBeginWithASign() throws {
        let sheet = try Sheet([Self.text], #"[{"a":"-5"},{"a":"-inf"},{"a":"+Infinity"},{"a":"-1+1"}]"#)
        #expect(sheet.csv == "a\n-5\n'-inf\n'+Infinity\n'-1+1\n")
    }

    @Test(arguments: ["\n", "\r\n", "\r"]) func blankRowsAreObjectsWhereTheyCanBe(newline: String) throws {
        func rows(_ types: [ColumnType], _ text: String) throws -> [String] {
            try Sheet(types, text.replacing("\n", with: newline)).rows
        }
        let pair = [Self.optionalText, Self.optionalText]
        #expect(try rows(pair, "a,b\n,\n\n\" \",\"\"\n , \n\n") == ["[null,null]", #"[" ",""]"#, #"[" "," "]"#])
        #expect(try rows(pair, "\"a\",\"b\"\n\"\",\"\"\n") == ["[null,null]"])
        #expect(try rows([Self.text, Self.text], "a,b\n,\n") == [#"["",""]"#])
        #expect(try rows([Self.optionalText], "a\n\nx\n\"\"\n\n\n") == ["[null]", #"["x"]"#, "[null]"])
    }

    @Test func paddingIsSkippedWhereItCannotBeAnObject() throws {
        let types = [Self.text, ColumnType(.int)]
        #expect(try Sheet(types, "a,b\n,\nx,1\n , \n").rows == [#"["x",1]"#])
        #expect(try Sheet([Self.text, Self.text], "a,b\n,\n", indexes: [.init(["a"], kind: .primaryKey)]).rows.isEmpty)
        expectRefusal("Line 2, field 'b'") { try Sheet(types, "a,b\n\" \",\"\"\n") }
    }

    @Test func whatBecameOfBlankRowsIsSaid() throws {
        let text = "a,b\nx,1\n,\n\n,\n"
        #expect(
            try Sheet([Self.text, Self.text], text).remarks == [
                "The blank row on line 3 and 1 more were loaded, with nil or empty values."
            ])
        #expect(
            try Sheet([Self.text, ColumnType(.int)], "a,b\n,").remarks == [
                "The blank row on line 2 was skipped, as no object can be blank."
            ])
        #expect(try Sheet([Self.text, Self.text], "a,b\n\"\",\n\n").remarks.isEmpty)
    }

    @Test func aHeaderThatComesAgainIsSkipped() throws {
        #expect(try Sheet([Self.text, Self.text], "a,b\n1,2\na,b\n3,4\n").rows == [#"["1","2"]"#, #"["3","4"]"#])
    }
}
