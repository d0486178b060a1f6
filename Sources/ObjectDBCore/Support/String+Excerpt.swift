extension String {
    /// The text in quotes for an error message, cut short if it is long.
    package var quotedExcerpt: String {
        let start = Substring(unicodeScalars.prefix(60))
        return start.utf8.count == utf8.count ? "'\(self)'" : "'\(start)...'"
    }
}
