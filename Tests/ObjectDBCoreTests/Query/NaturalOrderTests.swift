import ObjectDBCore
import Testing

@Suite struct NaturalOrderTests {
    @Test func textIsInTheOrderThatPeopleExpect() {
        let words = [
            "", " x", "_x", "-x", "(", "+", "$", "1", "２", "3", "a 2", "a_2", "a1b", "a01c", "a2", "A2", "a10", "ab",
            "æ",
            "af", "b", "B", "cote", "coté", "côte", "côté", "d", "đ", "e", "E", "é", "É", "Éclair", "eclipse", "o", "ø",
            "p",
            "ss", "ß", "st", "α", "я", "Я", "あ", "ア", "か", "が", "中",
        ]
        #expect(words.reversed().sorted { NaturalOrder.compare($0, $1) < 0 } == words)
        #expect(NaturalOrder.compare("\u{e9}", "e\u{301}") == 0)
    }
}
