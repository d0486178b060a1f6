import Foundation
import ObjectDBCore

/// What `NSPredicate(format:)` makes. It never changes, and belongs to no Realm unless an argument does.
final class FormatPredicate: NSPredicate {
    private let format: String
    /// Kept only if there are objects among them, since each Realm has its own way to name those.
    private let argumentsWithObjects: [_Datum]?
    private let objects: ObjectNumbering
    private let operands: [Operand]
    private let parsed: Condition

    init(_ format: String, arguments: [_Datum]) {
        var objects = ObjectNumbering()
        // A collection stands for the members that it has now.
        let arguments = arguments.map { $0.elements.map(_Datum.init(elements:)) ?? $0 }
        do {
            operands = try arguments.operands { objects.value(for: $0) }
            parsed = try Condition(format: format, arguments: operands)
        } catch {
            trap(error.message)
        }
        self.format = format
        self.objects = objects
        argumentsWithObjects = objects.isEmpty ? nil : arguments
        super.init(value: false)
    }

    func parsedCondition(identifying identify: Refinement.Identify) throws(DatabaseError) -> Condition {
        guard let arguments = argumentsWithObjects else { return parsed }
        return try Condition(format: format, arguments: arguments.operands(identifying: identify))
    }

    override func evaluate(with object: Any?) -> Bool { evaluate(with: object, substitutionVariables: nil) }

    override func evaluate(with object: Any?, substitutionVariables bindings: [String: Any]?) -> Bool {
        let reader = SubjectReader(objects: objects)
        do {
            return try parsed.evaluate(
                on: reader.subject(for: _Datum(any: object)),
                variables: bindings?.mapValues { reader.subject(for: _Datum(any: $0)) } ?? [:])
        } catch {
            trap("Cannot evaluate \(format): \(error.message)")
        }
    }

    override var predicateFormat: String { description }

    override var description: String { (try? Condition.text(of: format, arguments: operands)) ?? format }

    override func copy(with zone: NSZone? = nil) -> Any { self }

    override func isEqual(_ object: Any?) -> Bool {
        guard let other = object as? FormatPredicate else { return false }
        return parsed == other.parsed && objects == other.objects
    }

    override var hash: Int { parsed.hashValue }
}
