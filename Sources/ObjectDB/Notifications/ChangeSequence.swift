import ObjectDBCore

/// The changes to an object or a collection, for one `for await` loop in the task or actor that its Realm belongs to.
///
/// Asking for the next element refreshes the Realm, and waits for a commit if nothing has changed. It needs no run
/// loop. Whatever happens while the loop is busy is merged into one element. It ends when the task is cancelled.
///
/// ```swift
/// for await update in realm.objects(Dog.self).changes() {
///     print(update.collection.count, update.insertedIDs, update.deletedIDs)
/// }
/// ```
public struct ChangeSequence<Element>: AsyncSequence {
    /// Waits for each change. All iterators of one sequence share its observation, so use only one.
    public struct AsyncIterator: AsyncIteratorProtocol {
        fileprivate let realm: RealmInstance
        fileprivate let observation: Observation<Element>
        fileprivate let token: NotificationToken
        fileprivate let watch: CommitWatch
        fileprivate var commits: AsyncStream<Void>.Iterator

        public mutating func next(isolation actor: isolated (any Actor)?) async -> Element? {
            while token.subscription != nil, !Task.isCancelled {
                if let change = takeChange() { return change }
                guard await commits.next(isolation: actor) != nil else { break }
            }
            return nil
        }

        public nonisolated(nonsending) mutating func next() async -> Element? {
            await next(isolation: #isolation)
        }

        private func takeChange() -> Element? {
            realm.access("A sequence of changes") {
                if realm.session.isWriting { realm.notifier?.deliver() } else { realm.refresh() }
                guard !realm.session.hasUncommittedChanges, let change = observation.next() else { return nil }
                if observation.isLast(change) { token.invalidate() }
                return change
            }
        }
    }

    private let iterator: AsyncIterator

    init(_ source: _ChangeSource<Element>) {
        let realm = source.realm
        realm.checkThatItCanBeObserved()
        let (commits, signal): (AsyncStream<Void>, AsyncStream<Void>.Continuation) = AsyncStream.makeStream(
            bufferingPolicy: .bufferingNewest(1))
        iterator = AsyncIterator(
            realm: realm, observation: source.observation(), token: NotificationToken(),
            watch: realm.file.database.watchCommits { signal.yield() }, commits: commits.makeAsyncIterator())
        iterator.token.start(Subscription(in: realm, observer: iterator.observation.observer))
    }

    public func makeAsyncIterator() -> AsyncIterator { iterator }
}
