/// The steps of a port. Each leaves edits and findings on the files, and none touches the disk.
enum Porter {
    static func port(_ files: [SourceFile]) {
        // Even a file that cannot be rewritten tells which classes are models, and what they inherit.
        let project = Project(files)
        let models = Models(project)
        for model in models.all where model.isConvertible {
            ClassRewrite(model: model, models: models).apply()
        }
        EnumRewrite(models: models).apply()
        for file in files where file.isSound {
            UseRewrite(file: file, models: models).walk(file.tree)
            UpdatePolicyRewrite(file: file, project: project).walk(file.tree)
            ObstacleSearch(file: file, models: models).walk(file.tree)
        }
    }
}
