import ObjectDBCore
import TestSupport
import Testing

@testable import ObjectDBExchange

struct DumpTests {
    @Test(arguments: [
        ("{\"objects\":5}\n", "", "cut short"), ("\"objects\":5", "\"objects\":6", "should have 6 objects"),
        ("\"parent\":1", "\"parent\":7", "links to object 7 of 'Item', which does not exist"),
        ("\"box\":0", "\"box\":null", "has no owner"), ("\"box\":null", "\"box\":0", "has another owner"),
        ("\"price\":-1.0", "\"price\":[]", "field 'price'"), ("\"objectdb\":1", "\"objectdb\":3", "newer version"),
        ("{\"classes\"", "id,name\n{\"classes\"", "pass --class"),
    ])
    func aFaultyDumpLeavesNoFile(old: String, new: String, words: String) throws {
        let directory = try TemporaryDirectory()
        let input = try TextInput(Array(Shop(Shop.json).dump.replacing(old, with: new).utf8))
        expectRefusal(words) { try Dump.restore(input, to: directory.file().path) }
        #expect(try directory.contents().isEmpty)
    }
}
