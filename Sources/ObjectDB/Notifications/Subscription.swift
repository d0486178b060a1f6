import ObjectDBCore

/// One observer of one Realm. Its token owns it.
final class Subscription {
    let realm: RealmInstance
    /// Nil if it is the Realm itself that is observed.
    let observer: (any ChangeObserver)?
    /// Calls the program's block if there is anything to tell.
    var deliver: () -> Void = {}
    var receive: ((Realm.Notification) -> Void)?
    /// Called just before a commit that is hidden from the observer. What it returns is called if that succeeds.
    var willHideCommit: (() -> () -> Void)?
    /// Ends the observation if its actor has gone, since the Realm would stay on one version for good.
    private var actorWatch: CommitWatch?
    /// Names it in the notifier.
    let number: Int
    /// For a token that is invalidated where the Realm may not be used.
    private let mailbox: RealmMailbox?

    init(in realm: RealmInstance, observer: (any ChangeObserver)?) {
        self.realm = realm
        self.observer = observer
        number = realm.requireNotifier().nextNumber()
        mailbox = realm.mailbox
    }

    /// Invalidates `token` at the first commit after `actor` is gone.
    func end(_ token: NotificationToken, after actor: any Actor) {
        actorWatch = realm.file.database.watchCommits { [weak token, weak actor] in
            if actor == nil { token?.invalidate() }
        }
    }

    func end() {
        if realm.confinement.admitsCaller {
            realm.notifier?.remove(number)
        } else {
            mailbox?.post { [number] in $0.notifier?.remove(number) }
        }
    }
}
