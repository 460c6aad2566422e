package org.graalvm.nativeimage;

import rimage.hosted.CurrentPlatform;

/** Systems and architectures as types. The image's platform is a subtype of each one that it belongs to. */
public interface Platform {
    static boolean includedIn(Class<? extends Platform> group) {
        return group.isAssignableFrom(CurrentPlatform.TYPE);
    }

    interface AMD64 extends Platform {}

    interface AARCH64 extends Platform {}

    interface RISCV64 extends Platform {}

    interface LINUX extends Platform {}

    interface ANDROID extends LINUX {}

    interface DARWIN extends Platform {}

    interface IOS extends DARWIN {}

    interface MACOS extends DARWIN {}

    interface WINDOWS extends Platform {}

    interface LINUX_AMD64_BASE extends LINUX, AMD64 {}

    interface LINUX_AARCH64_BASE extends LINUX, AARCH64 {}

    interface DARWIN_AMD64 extends DARWIN, AMD64 {}

    interface DARWIN_AARCH64 extends DARWIN, AARCH64 {}

    final class LINUX_AMD64 implements LINUX_AMD64_BASE {}

    final class LINUX_AARCH64 implements LINUX_AARCH64_BASE {}

    final class LINUX_RISCV64 implements LINUX, RISCV64 {}

    final class ANDROID_AARCH64 implements ANDROID, LINUX_AARCH64_BASE {}

    final class IOS_AMD64 implements IOS, DARWIN_AMD64 {}

    final class IOS_AARCH64 implements IOS, DARWIN_AARCH64 {}

    final class MACOS_AMD64 implements MACOS, DARWIN_AMD64 {}

    final class MACOS_AARCH64 implements MACOS, DARWIN_AARCH64 {}

    final class WINDOWS_AMD64 implements WINDOWS, AMD64 {}

    final class WINDOWS_AARCH64 implements WINDOWS, AARCH64 {}

    final class HOSTED_ONLY implements Platform {}
}
