import ObjectDBCore

extension RealmInstance {
    /// Returns the Realm that belongs where `scheduler` runs or, given none, to the caller. It opens one if need be.
    static func open(_ configuration: Realm.Configuration, on scheduler: Scheduler?) throws -> RealmInstance {
        let confinement = scheduler?.confinement ?? .current
        return try open(configuration, confinement: confinement) {
            switch confinement {
            case .main: .main
            case .thread: Scheduler.canSpareRunLoop ? .currentRunLoop : nil
            default: scheduler
            }
        }
    }

    /// - Parameter scheduler: Gives a new Realm's scheduler, if it has one.
    static func open(
        _ configuration: Realm.Configuration, confinement: Confinement, scheduler: () -> Scheduler? = { nil }
    ) throws -> RealmInstance {
        try Realm.Error.translating(fileURL: configuration.fileURL, isOpening: true) {
            try configuration.validate()
            // A faulty model is reported before a file is made for it.
            let listed = try configuration.objectTypes.map(ModelClasses.listing)
            let file = SharedFile.shared(for: try configuration.openDatabase())
            let setup = try setup(for: configuration, listing: listed, on: file)
            let key = SharedFile.InstanceKey(confinement: confinement, setup: setup, isReadOnly: configuration.readOnly)
            if let open = file.instances[key] { return open }

            var effective = configuration
            effective.schemaVersion = setup.schemaVersion
            let session = try makeSession(for: configuration, with: setup, on: file)
            session.permitRebasing()
            session.activeVersionLimit = configuration.maximumNumberOfActiveVersions.flatMap {
                $0 > 0 ? UInt64($0) : nil
            }
            file.latestSetup.withLock { $0 = setup }
            let instance = RealmInstance(
                file: file, session: session, configuration: effective, classes: setup.classes, confinement: confinement
            )
            scheduler().map(instance.attach)
            return file.instances.insert(instance, for: key, by: instance.tether)
        }
    }

    /// The file, if it is open and has been checked against the configuration's model, so that opening will not wait.
    static func preparedFile(for configuration: Realm.Configuration) -> SharedFile? {
        guard let database = Database.existing(at: configuration.location) else { return nil }
        let file = SharedFile.shared(for: database)
        let setup = try? setup(
            for: configuration, listing: configuration.objectTypes.map(ModelClasses.listing), on: file)
        let key = setup.map { SharedFile.LayoutKey(setup: $0, isReadOnly: configuration.readOnly) }
        return key.flatMap { key in file.layouts.withLock { $0[key] } } == nil ? nil : file
    }

    private static func makeSession(
        for configuration: Realm.Configuration, with setup: SharedFile.Setup, on file: SharedFile
    )
        throws -> Session
    {
        let key = SharedFile.LayoutKey(setup: setup, isReadOnly: configuration.readOnly)
        if let known = file.layouts.withLock({ $0[key] }), let session = Session.reusing(known, on: file.database) {
            return session
        }
        let session = try Session(database: file.database)
        if configuration.readOnly {
            try session.openForReading(setup.classes.model(version: setup.schemaVersion))
        } else {
            try configuration.open(session, with: setup, on: file)
            if let url = configuration.fileURL { ProgramDirectory.current.remember(ifHolding: url) }
        }
        file.layouts.withLock { [layout = session.catalog.layout] in $0[key] = layout }
        return session
    }

    /// While a file is open, a configuration that asks for nothing else takes on the open classes and version.
    private static func setup(
        for configuration: Realm.Configuration, listing listed: ModelClasses?, on file: SharedFile
    ) throws(DatabaseError) -> SharedFile.Setup {
        if let open = file.latestSetup.withLock({ $0 }),
            [0, open.schemaVersion].contains(configuration.schemaVersion), listed.map(open.classes.includes) ?? true
        {
            return open
        }
        if let listed { return SharedFile.Setup(classes: listed, schemaVersion: configuration.schemaVersion) }
        return SharedFile.Setup(classes: try ModelClasses.discovered(), schemaVersion: configuration.schemaVersion)
    }
}
