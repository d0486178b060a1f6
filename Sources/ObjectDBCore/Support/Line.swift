/// A sequence whose first element leaves in constant time. Unlike an `ArraySlice`, it lets go of that element at once.
struct Line<Element>: RandomAccessCollection {
    private var places: [Element?] = []
    private var departed: Int = 0

    var startIndex: Int { 0 }

    var endIndex: Int { places.count - departed }

    subscript(position: Int) -> Element { places[departed + position]! }

    mutating func insert(_ element: Element, at position: Int) {
        guard position == 0, departed > 0 else { return places.insert(element, at: departed + position) }
        departed -= 1
        places[departed] = element
    }

    mutating func remove(at position: Int) -> Element {
        guard position == 0 else { return places.remove(at: departed + position)! }
        let first = places[departed].take()!
        departed += 1
        if 2 * departed > places.count { places.removeFirst(exchange(&departed, with: 0)) }
        return first
    }
}
