import Foundation
import TestSupport
import Testing

/// Runs the tool, expects the status, and returns what it printed: its output, or after a failure its errors.
@discardableResult
func tool(_ arguments: String..., status: Int32 = 0, at location: SourceLocation = #_sourceLocation) async throws
    -> String
{
    let outcome = try await Command.run(product: "objectdb", arguments)
    #expect(outcome.status == status, "\(outcome.errors)", sourceLocation: location)
    return status == 0 ? outcome.output : outcome.errors
}
