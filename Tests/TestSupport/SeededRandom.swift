/// SplitMix64, so that a failing property test fails the same way again from its seed.
public struct SeededRandom: RandomNumberGenerator, Sendable {
    private var state: UInt64

    public init(seed: UInt64) {
        state = seed
    }

    public mutating func next() -> UInt64 {
        state &+= 0x9e37_79b9_7f4a_7c15
        var mixed = state
        mixed = (mixed ^ (mixed >> 30)) &* 0xbf58_476d_1ce4_e5b9
        mixed = (mixed ^ (mixed >> 27)) &* 0x94d0_49bb_1331_11eb
        return mixed ^ (mixed >> 31)
    }

    public mutating func int(below limit: Int) -> Int {
        Int.random(in: 0..<limit, using: &self)
    }

    public mutating func oneIn(_ odds: Int) -> Bool {
        int(below: odds) == 0
    }

    public mutating func pick<Element>(_ choices: [Element]) -> Element {
        choices[int(below: choices.count)]
    }
}
