/// What is known of the modules that apps import.
enum Modules {
    static let onLinux: Set<String> = [
        "Swift", "Foundation", "FoundationNetworking", "FoundationXML", "Dispatch", "Glibc", "Observation",
        "RegexBuilder", "Synchronization", "Testing", "XCTest", "ObjectDB", "Realm", "RealmSwift", "SwiftData",
    ]

    static let userInterface: Set<String> = ["UIKit", "AppKit", "Cocoa", "WatchKit", "WidgetKit", "SwiftUI"]

    static let appleOnly: Set<String> = userInterface.union([
        "Accelerate", "AppIntents", "AudioToolbox", "AuthenticationServices", "AVFoundation", "AVKit",
        "BackgroundTasks", "CallKit", "CloudKit", "CommonCrypto", "Contacts", "CoreBluetooth", "CoreData",
        "CoreGraphics",
        "CoreImage", "CoreLocation", "CoreMedia", "CoreML", "CoreMotion", "CoreServices", "CoreSpotlight", "CoreText",
        "CryptoKit", "Darwin", "EventKit", "FileProvider", "HealthKit", "ImageIO", "Intents", "LocalAuthentication",
        "MapKit", "MediaPlayer", "MessageUI", "Metal", "MobileCoreServices", "Network", "ObjectiveC", "os", "OSLog",
        "PDFKit", "Photos", "PhotosUI", "QuartzCore", "QuickLook", "SafariServices", "Security", "StoreKit",
        "SystemConfiguration", "UniformTypeIdentifiers", "UserNotifications", "Vision", "WatchConnectivity", "WebKit",
    ])
}
