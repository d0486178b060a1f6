import ObjectDBCore

/// A context's instances of one class, by key and held weakly.
final class Registry {
    private struct Entry {
        weak var model: AnyModel?
    }

    /// Neighbouring keys share a page, so that a fetch hashes once for many of them.
    private final class Page {
        static var size: RowKey { 32 }

        var entries: [Entry] = Array(repeating: Entry(), count: Int(size))
    }

    private var pages: [RowKey: Page] = [:]
    private var latest: (number: RowKey, page: Page?) = (.max, nil)
    private var sweepThreshold: Int = 64

    subscript(key: RowKey) -> AnyModel? {
        get { page(key / Page.size)?.entries[Int(key % Page.size)].model }
        set {
            let page = page(key / Page.size) ?? (newValue == nil ? nil : addPage(key / Page.size))
            page?.entries[Int(key % Page.size)].model = newValue
        }
    }

    var models: [AnyModel] { pages.values.flatMap { $0.entries.compactMap(\.model) } }

    @inline(__always)
    private func page(_ number: RowKey) -> Page? {
        if latest.number != number { latest = (number, pages[number]) }
        return latest.page
    }

    private func addPage(_ number: RowKey) -> Page {
        if pages.count >= sweepThreshold {
            pages = pages.filter { $0.value.entries.contains { $0.model != nil } }
            sweepThreshold = 2 * pages.count + 64
        }
        let page = Page()
        pages[number] = page
        latest = (number, page)
        return page
    }
}
