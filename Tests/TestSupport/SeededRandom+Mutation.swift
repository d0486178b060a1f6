extension SeededRandom {
    /// `original` with a few bytes cut, added or changed.
    public mutating func mutated(_ original: [UInt8]) -> [UInt8] {
        var bytes = original
        for _ in 0...int(below: 3) where !bytes.isEmpty {
            let place = int(below: oneIn(3) ? min(16, bytes.count) : bytes.count)
            switch int(below: 8) {
            case 0: bytes.removeSubrange(place...)
            case 1, 2: bytes.remove(at: place)
            case 3, 4: bytes.insert(pick(original), at: place)
            default: bytes[place] = oneIn(2) ? pick(original) : UInt8(int(below: 256))
            }
        }
        return bytes
    }
}
