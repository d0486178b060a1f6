import SwiftSyntax

/// Which files the report is about: those that concern storage, unless it was asked for all.
struct ReportScope {
    private static let storageModules: Set<String> = ["Realm", "RealmSwift", "ObjectDB"]
    /// Swift lets a file use members from a module that only another file imports.
    private static let storageWords: Set<String> = ["Realm", "realm"]

    let includesAll: Bool
    private var storageFiles: Set<ObjectIdentifier> = []

    init(models: Models, includesAll: Bool) {
        self.includesAll = includesAll
        let modelNames = Set(models.all.map(\.type.name))
        let withModels = models.all.flatMap { [$0.type.file] + $0.type.extensions.map(\.file) }
        let users = models.project.files.filter { file in
            let words = file.tree.words
            // A screen that only shows models is not storage code.
            return !file.modules.isDisjoint(with: Self.storageModules) || !words.isDisjoint(with: Self.storageWords)
                || !file.isUserInterface && !words.isDisjoint(with: modelNames)
        }
        storageFiles = Set((withModels + users).map(ObjectIdentifier.init))
    }

    func concernsStorage(_ file: SourceFile) -> Bool { storageFiles.contains(ObjectIdentifier(file)) }

    func includes(_ file: SourceFile) -> Bool { includesAll || concernsStorage(file) }
}

extension SourceFile {
    var isUserInterface: Bool { !modules.isDisjoint(with: Modules.userInterface) }
}
