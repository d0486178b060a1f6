import RealmSwift

/// Prints each change to the folders as it is committed, by any process, until the program is stopped.
func watch(_ folders: Results<Folder>) {
    // A deleted folder can no longer be asked for its name.
    var known: [(id: ObjectId, name: String)] = []
    let token = folders.observe { change in
        switch change {
        case .initial(let folders):
            known = folders.map { ($0.id, $0.name) }
            report("Watching \(known.count) \(known.count == 1 ? "folder" : "folders").")
        case .update(let folders, let deletions, let insertions, let modifications):
            for index in deletions { report("deleted \(known[index].name)") }
            let modified = Set(modifications.map { known[$0].id })
            for index in deletions.reversed() { known.remove(at: index) }
            for index in insertions {
                known.insert((folders[index].id, folders[index].name), at: index)
                report("added \(known[index].name)")
            }
            for index in known.indices where modified.contains(known[index].id) {
                let old = known[index].name
                let new = folders[index].name
                known[index].name = new
                report(old == new ? "changed \(new)" : "renamed \(old) to \(new)")
            }
        case .error(let error):
            stop("\(error)", status: 1)
        }
    }
    withExtendedLifetime(token) { RunLoop.main.run() }
}

/// Unlike `print`, it does not hold a line back when the output is a pipe.
private func report(_ line: String) {
    FileHandle.standardOutput.write(Data("\(line)\n".utf8))
}
