#if CoreDataImport
    internal import ObjectDBCoreData
    import ObjectDBCore

    extension MigrationRoute {
        /// Reads a store as the release that wrote it, from which its migration then starts.
        /// - Returns: A failure if that is none that the program knows.
        func translation(of store: CoreDataStore) throws(DatabaseError) -> Result<StoreTranslation, SwiftDataError> {
            // This is also what SwiftData records for an app that declares no version, whichever it is at.
            let declared = store.version == SchemaVersion(1) ? nil : store.version
            if let declared, let error = backwardMigration(from: declared, at: store.path) { return .failure(error) }
            guard !releases.isEmpty else {
                var translation = try StoreMatch(store, as: target).translation
                if !isVersioned { translation.model?.version = declared ?? SchemaVersion(0) }
                return .success(translation)
            }
            var matches: [StoreMatch] = []
            var reasons = ["The store '\(store.path)' matches no version of the migration plan."]
            for release in releases + (releases.contains { Set($0.classes) == Set(target.classes) } ? [] : [target]) {
                do {
                    let match = try StoreMatch(store, as: release)
                    matches.append(match)
                    reasons.append("As version \(match.version): " + match.changes.joined(separator: " "))
                } catch  where error.kind == .schemaMismatch {
                    reasons.append("As version \(release.model.version): \(error.message)")
                }
            }
            if let named = matches.first(where: { $0.version == declared }) { return .success(named.translation) }
            let closest = try StoreMatch.closest(of: matches.filter(\.changes.isEmpty))
            if let stamped = (closest.isEmpty ? matches : closest).first(where: { $0.version == store.version }) {
                return .success(stamped.translation)
            }
            guard let first = closest.first, let last = closest.last else {
                return .failure(SwiftDataError.unknownSchema.because(reasons.joined(separator: "\n- ")))
            }
            guard runsCode(from: first.version, to: last.version) else { return .success(first.translation) }
            return .failure(
                SwiftDataError.unknownSchema.because(
                    "The store '\(store.path)' could be of version \(first.version) or \(last.version), and a custom stage "
                        + "lies between them. Open it once with a plan that starts at the right one."))
        }
    }

    extension StoreMatch {
        fileprivate var version: SchemaVersion { release.model.version }

        /// Of releases that have the same properties, those whose rules are most like the store's.
        fileprivate static func closest(of matches: [StoreMatch]) throws(DatabaseError) -> [StoreMatch] {
            guard matches.count > 1 else { return matches }
            let distances = try matches.map { match throws(DatabaseError) in try match.distance() }
            return zip(matches, distances).filter { $1 == distances.min() }.map(\.0)
        }

        /// How many differences there are in what is optional, unique or an inverse, and in the types of collections.
        private func distance() throws(DatabaseError) -> Int {
            var differences: [Bool] = []
            for type in release.classes {
                guard let entity = layout.model[type.name] else { continue }
                for attribute in entity.attributes {
                    let name = PropertyName(entity.name, attribute.name)
                    guard let property = pairs[name] else { continue }
                    let wrapped = (property.valueType as? any AnyOptional.Type)?.wrappedType ?? property.valueType
                    differences.append(attribute.collectionType.map { $0 != "\(wrapped)" } ?? false)
                    if layout.model.isRecorded {
                        differences.append(attribute.isOptional != property.isOptional)
                    } else if !property.isOptional {
                        differences.append(try layout.hasNulls(in: name))
                    }
                }
                differences += entity.relationships.map {
                    $0.inverse != pairs[PropertyName(entity.name, $0.name)]?.inverse?.name
                }
                // An index's name joins those of its properties with underscores, which they may have too.
                let words = { (tuple: [String]) in tuple.flatMap { $0.split(separator: "_") }.sorted() }
                let declared = type.indexes.filter {
                    $0.kind == .unique && type.superclass?.indexes.contains($0) != true
                }
                let stored = Set(try layout.uniqueTuples(of: entity.name).map(words))
                differences += stored.symmetricDifference(declared.map { words($0.columns) }).map { _ in true }
            }
            return differences.count { $0 }
        }
    }
#endif
