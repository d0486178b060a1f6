import Glibc

/// A place on a sphere, as a vector of length one. In this form neither the poles nor the date line are special.
package struct SpherePoint: Hashable, Sendable {
    /// Places that are this many radians apart are one. It allows for rounding, and is under a micrometre on the earth.
    static let tolerance: Double = 1e-14

    let vector: Vector

    /// Nil unless both are degrees within their ranges.
    package init?(latitude: Double, longitude: Double) {
        guard abs(latitude) <= 90, abs(longitude) <= 180 else { return nil }
        let (north, east) = (latitude * .pi / 180, longitude * .pi / 180)
        vector = Vector(cos(north) * cos(east), cos(north) * sin(east), sin(north))
    }

    /// The place that `direction` points at. Nil if it is too short to tell.
    init?(toward direction: Vector) {
        guard direction.length > Self.tolerance else { return nil }
        vector = direction / direction.length
    }

    /// The shortest way to another place, in radians. It is accurate for near and opposite places alike.
    func angle(to other: SpherePoint) -> Double {
        2 * atan2((vector - other.vector).length, (vector + other.vector).length)
    }

    func isSame(as other: SpherePoint) -> Bool { (vector - other.vector).length <= Self.tolerance }
}

typealias Vector = SIMD3<Double>

extension Vector {
    var length: Double { dot(self).squareRoot() }

    func dot(_ other: Vector) -> Double { x * other.x + y * other.y + z * other.z }

    func cross(_ other: Vector) -> Vector {
        Vector(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
    }
}
