/// The components of a key path, read from the layout that Swift's ABI fixes.
///
/// Key paths have no API that takes them apart, or that tells a protocol's requirement from an extension's property.
struct KeyPathLayout {
    /// A computed property, which is what each stored property of a model is.
    struct Getter: Equatable {
        /// The same in every key path to the property.
        let id: UInt
        /// Whether it is a requirement of a protocol, which the root's type has its own witness for.
        let isRequirement: Bool
    }

    private enum Flag {
        static let size: UInt32 = 0x00ff_ffff
        static let computed: UInt32 = 2
        static let optional: UInt32 = 4
        static let hasArguments: UInt32 = 0x0008_0000
        static let isInTable: UInt32 = 0x0010_0000
        static let isSettable: UInt32 = 0x0040_0000
    }

    /// The getters in order, without the `?` and `!` between them. Empty if there is any other kind of component.
    private(set) var getters: [Getter] = []

    init(_ keyPath: AnyKeyPath) {
        let word = MemoryLayout<Int>.size
        // The buffer follows the object's header and one stored property.
        let buffer = UnsafeRawPointer(Unmanaged.passUnretained(keyPath).toOpaque()) + 3 * word
        let end = word + Int(buffer.load(as: UInt32.self) & Flag.size)
        var offset = word
        while offset < end {
            let header = buffer.load(fromByteOffset: offset, as: UInt32.self)
            let kind = header >> 24 & 0x7f
            let hasArguments = header & Flag.hasArguments != 0
            offset += word
            guard kind == Flag.optional || kind == Flag.computed && offset + 2 * word <= end else {
                getters = []
                break
            }
            if kind == Flag.computed {
                let id = buffer.load(fromByteOffset: offset, as: UInt.self)
                getters.append(Getter(id: id, isRequirement: hasArguments && header & Flag.isInTable != 0))
                offset += (header & Flag.isSettable != 0 ? 3 : 2) * word
                if hasArguments, offset < end {
                    let size = Int(buffer.load(fromByteOffset: offset, as: UInt32.self))
                    offset += 2 * word + (size + word - 1) / word * word
                }
            }
            // The type of a component's value comes before the next one.
            offset += word
        }
        withExtendedLifetime(keyPath) {}
    }

    /// Throws unless a key path whose parts are known is taken apart into just those.
    ///
    /// With another layout, queries would take one property for another, or for none.
    static func checkRuntime(reading getters: (AnyKeyPath) -> [Getter] = { KeyPathLayout($0).getters }) throws {
        let parts = getters(\Sample.next) + getters(\Sample.number)
        guard parts.count == 2, parts[0] != parts[1], getters(\Sample.next?.number) == parts else {
            throw SwiftDataError.loadIssueModelContainer.because(
                "This Swift runtime lays out key paths in a way that ObjectDB does not know.", reason: .unsupported)
        }
    }
}

extension KeyPathLayout {
    /// Has computed properties, as a model has.
    private final class Sample {
        var next: Sample? {
            get { nil }
            set {}
        }

        var number: Int { 1 }
    }
}
