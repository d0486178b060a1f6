import SwiftSyntax

/// Converts one model class.
struct ClassRewrite {
    let model: Model
    let models: Models

    var file: SourceFile { model.type.file }

    func apply() {
        rewriteProperties()
        rewriteInitializers()
        removeHooks()
        removeObjectiveC()
        guard !model.conversions.isEmpty else { return }
        file.importRealmSwift()
        warnOfNewBehaviour()
    }
}
