import SwiftSyntax

/// Which files can move to Linux, and what stops the others.
///
/// A file is stopped by what it has, or by a type that it needs from a file that is stopped.
struct Summary {
    private typealias Need = (type: String, file: Int)

    private let files: [SourceFile]
    /// For each file, what stops it.
    private var blockers: [[String]]
    /// The files in scope, and those that they need.
    private var shown: Set<Int>
    /// For each file, the modules that it imports and that may or may not be on Linux.
    private let unknownModules: [[String]]

    init(project: Project, scope: ReportScope) {
        files = project.files
        blockers = files.map { file in
            Set(file.findings.compactMap { $0.severity == .error ? "an error" : $0.blocker }).sorted()
        }
        unknownModules = files.map(Self.unknownModules)
        shown = Set(
            project.files.indices.filter { scope.includes(project.files[$0]) || !project.files[$0].edits.isEmpty })
        shown.formUnion(files.indices.filter { !project.files[$0].listedFindings.isEmpty })

        let needs = Self.needs(in: project, ofFilesAt: blockers.map(\.isEmpty))
        var pending = Array(shown)
        while let file = pending.popLast() {
            for need in needs[file] where shown.insert(need.file).inserted { pending.append(need.file) }
        }
        spreadBlockers(along: needs)
    }

    func lines(afterEdits: Bool) -> [String] {
        let free = shown.sorted().filter { blockers[$0].isEmpty }
        let isReady: (Int) -> Bool = { afterEdits || files[$0].edits.isEmpty }
        let sections: KeyValuePairs<String, [Int]> = [
            "Can move to Linux as they are:": free.filter(isReady),
            "Can move to Linux after --write:": free.filter { !isReady($0) },
            "Cannot move to Linux yet:": shown.sorted().filter { !blockers[$0].isEmpty },
        ]
        var lines = sections.flatMap { title, members in members.isEmpty ? [] : [title] + members.map(line) }
        if shown.count < files.count {
            lines.append(
                "Left out, as no part of the storage code: \(counted(files.count - shown.count, "file")). See --all.")
        }
        return lines
    }

    private func line(for file: Int) -> String {
        var remarks = blockers[file]
        if remarks.isEmpty {
            if !unknownModules[file].isEmpty {
                remarks = ["if Linux has " + unknownModules[file].joined(separator: " and ")]
            }
            if !files[file].listedFindings.isEmpty { remarks.append("but see its warnings") }
        }
        return "  " + files[file].path.displayPath + (remarks.isEmpty ? "" : ": " + remarks.joined(separator: ", "))
    }

    /// It goes in rounds, so that each file names a need that is nearest to the cause.
    private mutating func spreadBlockers(along needs: [[Need]]) {
        while true {
            let stopped = shown.filter { blockers[$0].isEmpty }.compactMap { file in
                needs[file].first { !blockers[$0.file].isEmpty }.map { (file, $0) }
            }
            guard !stopped.isEmpty else { return }
            for (file, need) in stopped {
                blockers[file] = ["needs '\(need.type)' from \(files[need.file].path.displayPath)"]
            }
        }
    }

    /// For each file that `isWanted`, the types of other files that it names.
    private static func needs(in project: Project, ofFilesAt isWanted: [Bool]) -> [[Need]] {
        let positions = Dictionary(uniqueKeysWithValues: project.files.enumerated().map { (ObjectIdentifier($1), $0) })
        let names = Set(project.types.map(\.name))
        return zip(project.files, isWanted).map { file, isWanted in
            guard isWanted else { return [] }
            return file.tree.tokens(viewMode: .sourceAccurate).compactMap { token in
                guard names.contains(token.name), token.previousToken(viewMode: .sourceAccurate)?.text != ".",
                    !token.isSkippedOnLinux, let type = project.lookUp([token.name], at: Located(token, in: file)),
                    type.file !== file
                else { return nil }
                return positions[ObjectIdentifier(type.file)].map { (type.name, $0) }
            }
        }
    }

    private static func unknownModules(of file: SourceFile) -> [String] {
        let imports = file.tree.descendants(ImportDeclSyntax.self).filter { !$0.isSkippedOnLinux }
        return Set(imports.compactMap { $0.path.first?.name.text }).subtracting(Modules.onLinux).sorted()
    }
}
