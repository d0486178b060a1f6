import Dispatch

extension DispatchQueue {
    /// A key that has a value only on the main queue, and on the queues that target it.
    ///
    /// The main actor is not always on the main thread, but it is always on the main queue.
    package static let mainQueueKey: DispatchSpecificKey<Bool> = {
        let key: DispatchSpecificKey<Bool> = DispatchSpecificKey()
        DispatchQueue.main.setSpecific(key: key, value: true)
        return key
    }()
}
