import Glibc
import Synchronization

/// The places in a memory map that have been verified, as a bitmap whose blocks are made when they are first needed.
///
/// `@unchecked Sendable`: the directory and the blocks are made of atomics, and a bit is only ever set.
final class VerifiedPlaces: @unchecked Sendable {
    private typealias Block = UnsafeMutablePointer<Atomic<UInt64>>

    /// No two of LMDB's nodes begin within this many bytes.
    private static let bytesPerBit: Int = 8
    private static let bytesPerWord: Int = 64 * bytesPerBit
    private static let bytesPerBlock: Int = 128 << 10

    private let map: UnsafeRawPointer
    private let directory: UnsafeMutableBufferPointer<Atomic<Block?>>

    init(in map: Bytes) {
        let count = map.count / Self.bytesPerBlock + 1
        self.map = map.baseAddress.unsafelyUnwrapped
        directory = UnsafeMutableBufferPointer(start: Self.allocateZeros(count), count: count)
    }

    deinit {
        for index in directory.indices {
            if let block = directory[index].load(ordering: .relaxed) { free(block) }
        }
        free(directory.baseAddress)
    }

    @inline(__always)
    func contains(_ address: UnsafeRawPointer) -> Bool {
        let (block, word, bit) = position(of: address)
        guard let words = directory[block].load(ordering: .acquiring) else { return false }
        return words[word].load(ordering: .relaxed) & bit != 0
    }

    func insert(_ address: UnsafeRawPointer) {
        let (block, word, bit) = position(of: address)
        let words = directory[block].load(ordering: .acquiring) ?? makeBlock(block)
        words[word].bitwiseOr(bit, ordering: .relaxed)
    }

    @inline(__always)
    private func position(of address: UnsafeRawPointer) -> (block: Int, word: Int, bit: UInt64) {
        let offset = address - map
        return (
            offset / Self.bytesPerBlock, offset % Self.bytesPerBlock / Self.bytesPerWord,
            1 &<< UInt64(truncatingIfNeeded: offset / Self.bytesPerBit)
        )
    }

    private func makeBlock(_ index: Int) -> Block {
        let block: Block = Self.allocateZeros(Self.bytesPerBlock / Self.bytesPerWord)
        let outcome = directory[index].compareExchange(expected: nil, desired: block, ordering: .acquiringAndReleasing)
        guard let earlier = outcome.original else { return block }
        free(block)
        return earlier
    }

    private static func allocateZeros<Element: ~Copyable>(_ count: Int) -> UnsafeMutablePointer<Element> {
        calloc(count, MemoryLayout<Element>.stride).bindMemory(to: Element.self, capacity: count)
    }
}
