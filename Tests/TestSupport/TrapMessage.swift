import Testing

/// What the process of an exit test printed as it stopped. The test must observe `\.standardErrorContent`.
public func trapMessage(_ result: ExitTest.Result?) -> String {
    String(decoding: result?.standardErrorContent ?? [], as: UTF8.self)
}
