/// The steps of a port. Each leaves edits and findings on the files, and none touches the disk.
enum Porter {
    /// - Parameter listingAll: Whether to report on the code that does not concern storage too.
    static func port(_ files: [SourceFile], listingAll: Bool) -> Summary {
        // Even a file that cannot be rewritten tells which classes are models, and what they inherit.
        let project = Project(files)
        let models = Models(project)
        for model in models.all where model.isConvertible {
            ClassRewrite(model: model, models: models).apply()
        }
        EnumRewrite(models: models).apply()
        let scope = ReportScope(models: models, includesAll: listingAll)
        let changed = ChangedMembers(models: models)
        for file in files where file.isSound {
            UseRewrite(file: file, models: models).walk(file.tree)
            UpdatePolicyRewrite(file: file, project: project).walk(file.tree)
            AssignmentSearch(file: file, models: models, changed: changed).walk(file.tree)
            NameSearch(file: file, models: models, changed: changed, scope: scope).walk(file.tree)
            ObstacleSearch(file: file, models: models, scope: scope).walk(file.tree)
        }
        return Summary(project: project, scope: scope)
    }
}
