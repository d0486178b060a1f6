import ObjectDBCore

/// A context's instances of one class, by key and held weakly.
final class Registry {
    /// Neighbouring keys share a page, so that a fetch hashes once for many of them.
    private final class Page {
        static var size: RowKey { 32 }

        var entries: [LightReference?] = Array(repeating: nil, count: Int(size))
    }

    private var pages: [RowKey: Page] = [:]
    private var latest: (number: RowKey, page: Page?) = (.max, nil)
    private var sweepThreshold: Int = 64
    private var unsavedPages: [RowKey] = []
    private let type: any PersistentModel.Type

    init(of type: _ModelClass) {
        self.type = type.type
    }

    subscript(key: RowKey) -> AnyModel? {
        get { page(key / Page.size)?.entries[Int(key % Page.size)]?.object.map { type.model($0) } }
        set {
            let page = page(key / Page.size) ?? (newValue == nil ? nil : addPage(key / Page.size))
            page?.entries[Int(key % Page.size)] = newValue.map { LightReference($0) }
        }
    }

    var models: [AnyModel] { pages.values.flatMap { $0.entries.compactMap { $0?.object.map { type.model($0) } } } }

    /// Drops the keys of inserted objects, once each has been entered under its row.
    func dropUnsavedKeys() {
        for number in exchange(&unsavedPages, with: []) { pages[number] = nil }
        latest = (.max, nil)
    }

    @inline(__always)
    private func page(_ number: RowKey) -> Page? {
        if latest.number != number { latest = (number, pages[number]) }
        return latest.page
    }

    private func addPage(_ number: RowKey) -> Page {
        if pages.count >= sweepThreshold {
            pages = pages.filter { $0.value.entries.contains { $0?.object != nil } }
            sweepThreshold = 2 * pages.count + 64
        }
        let page = Page()
        pages[number] = page
        if (number * Page.size).unsavedNumber != nil { unsavedPages.append(number) }
        latest = (number, page)
        return page
    }
}

extension PersistentModel {
    fileprivate static func model(_ object: AnyObject) -> AnyModel { unsafeDowncast(object, to: self) }
}
