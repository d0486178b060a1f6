import Foundation

/// Records how to reverse changes, and reverses them in groups. Use it from one thread or actor at a time.
///
/// With `groupsByEvent`, actions registered outside any group share one. No run loop ends that group here. It ends when
/// another begins, at `undo()`, and when a model context that uses the manager saves or processes its changes.
open class UndoManager: NSObject {
    private struct Action {
        weak var target: AnyObject?
        let perform: (AnyObject) -> Void
    }

    private struct Group {
        var actions: [Action] = []
        var name: String = ""
    }

    /// Whether actions need no explicit group.
    open var groupsByEvent: Bool = true
    /// How many groups are kept. Zero, the default, keeps all.
    open var levelsOfUndo: Int = 0 {
        didSet { trim() }
    }
    /// Whether ``undo()`` is running.
    public private(set) var isUndoing: Bool = false
    /// Whether ``redo()`` is running.
    public private(set) var isRedoing: Bool = false
    /// How many explicit groups are open.
    public private(set) var groupingLevel: Int = 0

    private var undoStack: [Group] = []
    private var redoStack: [Group] = []
    private var current: Group = Group()
    private var disabledCount: Int = 0

    /// Creates a manager with nothing to undo.
    public override init() {}

    /// Whether ``undo()`` has anything to do.
    open var canUndo: Bool { !undoStack.isEmpty || !current.actions.isEmpty }

    /// Whether ``redo()`` has anything to do.
    open var canRedo: Bool { !redoStack.isEmpty }

    /// Whether actions are being recorded.
    open var isUndoRegistrationEnabled: Bool { disabledCount == 0 }

    /// The name of the group that ``undo()`` would reverse, or the empty string.
    open var undoActionName: String { current.actions.isEmpty ? undoStack.last?.name ?? "" : current.name }

    /// The name of the group that ``redo()`` would perform, or the empty string.
    open var redoActionName: String { redoStack.last?.name ?? "" }

    /// Records an action. The target is held weakly, and the action is skipped once it is gone.
    public func registerUndo<Target: AnyObject>(withTarget target: Target, handler: @escaping (Target) -> Void) {
        guard isUndoRegistrationEnabled else { return }
        guard groupsByEvent || groupingLevel > 0 || isUndoing || isRedoing else {
            trap("An undo action was registered outside a group. Call beginUndoGrouping(), or set groupsByEvent.")
        }
        if !isUndoing, !isRedoing { redoStack.removeAll() }
        current.actions.append(Action(target: target) { handler(unsafeDowncast($0, to: Target.self)) })
    }

    /// Names the open group, or else the latest.
    open func setActionName(_ name: String) {
        if current.actions.isEmpty, groupingLevel == 0, !isUndoing, !isRedoing, !undoStack.isEmpty {
            undoStack[undoStack.count - 1].name = name
        } else {
            current.name = name
        }
    }

    /// Opens a group. Groups nest, and the outermost is undone as one.
    open func beginUndoGrouping() {
        endEvent()
        groupingLevel += 1
    }

    /// Closes the innermost group.
    open func endUndoGrouping() {
        guard groupingLevel > 0 else { trap("endUndoGrouping() was called without a matching beginUndoGrouping().") }
        groupingLevel -= 1
        endEvent()
    }

    /// Reverses the latest group. What its actions register becomes the group that `redo()` performs.
    open func undo() {
        guard let group = takeLast(of: \.undoStack) else { return }
        isUndoing = true
        defer { isUndoing = false }
        if let reverse = perform(group) { redoStack.append(reverse) }
    }

    /// Performs again the group that was undone last.
    open func redo() {
        guard let group = takeLast(of: \.redoStack) else { return }
        isRedoing = true
        defer { isRedoing = false }
        if let reverse = perform(group) { undoStack.append(reverse) }
    }

    /// Ignores new actions until a matching ``enableUndoRegistration()``.
    open func disableUndoRegistration() {
        disabledCount += 1
    }

    /// Balances one call of ``disableUndoRegistration()``.
    open func enableUndoRegistration() {
        guard disabledCount > 0 else { trap("enableUndoRegistration() was called while registration was enabled.") }
        disabledCount -= 1
    }

    /// Forgets everything that could be undone or redone.
    open func removeAllActions() {
        (undoStack, redoStack, current) = ([], [], Group())
    }

    /// Forgets the actions of one target.
    open func removeAllActions(withTarget target: Any) {
        func strip(_ group: Group) -> Group {
            Group(actions: group.actions.filter { $0.target !== target as AnyObject }, name: group.name)
        }
        current = strip(current)
        undoStack = undoStack.map(strip).filter { !$0.actions.isEmpty }
        redoStack = redoStack.map(strip).filter { !$0.actions.isEmpty }
    }

    /// Closes the group of the actions so far, unless an explicit one is open.
    package func endEvent() {
        guard groupingLevel == 0, !isUndoing, !isRedoing else { return }
        if !current.actions.isEmpty { undoStack.append(current) }
        current = Group()
        trim()
    }

    private func takeLast(of stack: ReferenceWritableKeyPath<UndoManager, [Group]>) -> Group? {
        guard groupingLevel == 0, !isUndoing, !isRedoing else {
            trap("undo() or redo() was called inside an undo group or action. Call endUndoGrouping() first.")
        }
        endEvent()
        return self[keyPath: stack].popLast()
    }

    private func perform(_ group: Group) -> Group? {
        current.name = group.name
        for action in group.actions.reversed() { action.target.map(action.perform) }
        defer { current = Group() }
        return current.actions.isEmpty ? nil : current
    }

    private func trim() {
        if levelsOfUndo > 0, undoStack.count > levelsOfUndo { undoStack.removeFirst(undoStack.count - levelsOfUndo) }
    }
}
