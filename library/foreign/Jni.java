package rimage.rt.foreign;

import static rimage.rt.NativeMemory.UNSAFE;

import rimage.rt.ArrayAccess;
import rimage.rt.Imports;
import rimage.rt.NativeMemory;
import rimage.rt.Unsupported;
import rimage.rt.open.Definition;
import rimage.rt.open.OpenWorld;
import rimage.rt.reflect.NativeMember;
import rimage.rt.threads.NativeThreads;

/** Implements JNI's functions, identified by their indices in JNI's tables. All threads share one {@code JNIEnv}. */
final class Jni extends CallsIn.Handler {
    private static final int NEWEST_VERSION = 0x18_0000;
    private static final int RESERVED = 4;
    /** The table of {@code JavaVM} starts here. */
    private static final int VM = 240;
    private static final int ATTACH_CURRENT_THREAD = VM + 4;
    static final int DETACH_CURRENT_THREAD = VM + 5;
    private static final int GET_ENV = VM + 6;
    private static final int ATTACH_AS_DAEMON = VM + 7;

    private static final int JNI_ERR = -1;
    private static final int JNI_EVERSION = -3;

    /**
     * The address of two pointers to function tables, which serve as {@code JNIEnv} and {@code JavaVM}. The tables
     * follow them.
     */
    private static volatile long environment;

    private Jni() {}

    static long environment() {
        return environment != 0 ? environment : start();
    }

    static long machine() {
        return environment() + Long.BYTES;
    }

    private static synchronized long start() {
        if (environment == 0) {
            long block = NativeMemory.allocate((2 + CallsIn.ATTACH) * Long.BYTES);
            long table = block + 2 * Long.BYTES;
            for (int i = 0; i < CallsIn.ATTACH; i++) {
                UNSAFE.putLong(table + i * Long.BYTES, i < RESERVED ? 0 : Native.fixedThunk(i));
            }
            UNSAFE.putLong(block, table);
            UNSAFE.putLong(block + Long.BYTES, table + VM * Long.BYTES);
            CallsIn.jni = new Jni();
            NativeThreads.beginAcceptingCalls();
            environment = block;
        }
        return environment;
    }

    static boolean isSupported(int version) {
        int major = version >> 16;
        int minor = version & 0xffff;
        return major == 1 ? minor == 1 || minor == 2 || minor == 4 || minor == 6 || minor == 8
                : minor == 0 && (major == 9 || major == 10 || major >= 19 && major <= 21 || major == 24);
    }

    /**
     * Returns an integer argument, where argument 0 is the {@code JNIEnv}. The named arguments all fit in registers.
     */
    static long argument(long call, int index) {
        return NativeMemory.pointer(call, index);
    }

    @Override
    void attach(long call, int number) {
        boolean isAsked = number == ATTACH_CURRENT_THREAD || number == ATTACH_AS_DAEMON;
        long options = isAsked ? argument(call, 2) : 0;
        boolean hasOptions = options != 0 && isSupported(UNSAFE.getInt(options));
        NativeThreads.attach(hasOptions ? Texts.readModified(NativeMemory.pointer(options, 1)) : null,
                hasOptions ? (ThreadGroup) JniThread.getGlobal(NativeMemory.pointer(options, 2)) : null,
                number != ATTACH_CURRENT_THREAD);
    }

    @Override
    Throwable takeException() {
        return JniThread.current().takePending();
    }

    @Override
    void handle(long call, int number) {
        JniThread thread = JniThread.current();
        // The function may run Java code that calls C again, and that inner call must start with no pending exception.
        Throwable earlier = isAboutExceptions(number) ? null : thread.takePending();
        long result;
        try {
            result = JniMembers.covers(number) ? JniMembers.run(thread, call, number)
                    : JniData.covers(number) ? JniData.run(thread, call, number) : run(thread, call, number);
        } catch (Throwable thrown) {
            thread.pending = thrown;
            result = givesStatus(number) ? JNI_ERR : 0;
        }
        thread.pending = thread.pending != null ? thread.pending : earlier;
        Call.answer(call, result);
    }

    private static boolean isAboutExceptions(int number) {
        return number >= 15 && number <= 17 || number == 228;
    }

    private static boolean givesStatus(int number) {
        return number == 13 || number == 14 || number == 19 || number >= 215 && number <= 218;
    }

    private static long run(JniThread thread, long call, int number) throws Throwable {
        long first = argument(call, 1);
        long second = argument(call, 2);
        switch (number) {
            case 4: // GetVersion
                return NEWEST_VERSION;
            case 5: // DefineClass
                if (!OpenWorld.isOn()) {
                    throw Unsupported.inClosedImage("JNI's DefineClass");
                }
                byte[] file = new byte[(int) argument(call, 4)];
                Imports.copy(null, argument(call, 3), file, ArrayAccess.baseOffset(1), file.length);
                return thread.local(Definition.define((ClassLoader) thread.get(second), null,
                        first == 0 ? null : Texts.readModified(first), file, null, 0));
            case 6: // FindClass
                return thread.local(NativeMember.findClass(Texts.readModified(first)));
            case 10: // GetSuperclass
                return thread.local(((Class<?>) thread.get(first)).getSuperclass());
            case 11: // IsAssignableFrom
                return ((Class<?>) thread.get(second)).isAssignableFrom((Class<?>) thread.get(first)) ? 1 : 0;
            case 13: // Throw
                thread.pending = (Throwable) thread.get(first);
                return 0;
            case 14: // ThrowNew
                thread.pending = JniMembers.newThrowable((Class<?>) thread.get(first), Texts.readModified(second));
                return 0;
            case 15: // ExceptionOccurred
                return thread.local(thread.pending);
            case 16: // ExceptionDescribe
                if (thread.pending != null) {
                    Throwable thrown = thread.takePending();
                    System.err.print("Exception in thread \"" + Thread.currentThread().getName() + "\" ");
                    thrown.printStackTrace();
                }
                return 0;
            case 17: // ExceptionClear
                thread.pending = null;
                return 0;
            case 18: // FatalError
                System.err.println("FATAL ERROR in native method: " + Texts.readModified(first));
                Imports.exit(134);
                return 0;
            case 19, 26: // PushLocalFrame, EnsureLocalCapacity
                if (number == 19 && (int) first >= 0) {
                    thread.pushFrame();
                }
                return (int) first < 0 ? JNI_ERR : 0;
            case 20: // PopLocalFrame
                Object kept = thread.get(first);
                thread.popFrame();
                return thread.local(kept);
            case 21, 226: // NewGlobalRef, NewWeakGlobalRef
                return JniThread.global(thread.get(first), number == 21 ? JniThread.GLOBAL : JniThread.WEAK);
            case 22, 23, 227: // DeleteGlobalRef, DeleteLocalRef, DeleteWeakGlobalRef
                thread.delete(first);
                return 0;
            case 24: // IsSameObject
                return thread.get(first) == thread.get(second) ? 1 : 0;
            case 25: // NewLocalRef
                return thread.local(thread.get(first));
            case 27: // AllocObject
                return thread.local(NativeMember.allocate((Class<?>) thread.get(first)));
            case 31: // GetObjectClass
                return thread.local(thread.get(first).getClass());
            case 32: // IsInstanceOf
                Object tested = thread.get(first);
                return tested == null || ((Class<?>) thread.get(second)).isInstance(tested) ? 1 : 0;
            case 215: // RegisterNatives
                for (int i = 0; i < (int) argument(call, 3); i++) {
                    NativeMethods.register((Class<?>) thread.get(first),
                            Texts.readModified(NativeMemory.pointer(second, 3 * i)),
                            Texts.readModified(NativeMemory.pointer(second, 3 * i + 1)),
                            NativeMemory.pointer(second, 3 * i + 2));
                }
                return 0;
            case 216: // UnregisterNatives
                NativeMethods.unregister((Class<?>) thread.get(first));
                return 0;
            case 217: // MonitorEnter
                NativeThreads.enterMonitor(thread.get(first));
                return 0;
            case 218: // MonitorExit
                NativeThreads.exitMonitor(thread.get(first));
                return 0;
            case 219: // GetJavaVM
                UNSAFE.putLong(first, machine());
                return 0;
            case 228: // ExceptionCheck
                return thread.pending != null ? 1 : 0;
            case 232: // GetObjectRefType
                return first & 3;
            case 233: // GetModule
                return thread.local(((Class<?>) thread.get(first)).getModule());
            case 234: // IsVirtualThread
                return thread.get(first) instanceof Thread other && other.isVirtual() ? 1 : 0;
            case ATTACH_CURRENT_THREAD, ATTACH_AS_DAEMON, GET_ENV:
                boolean isRefused = number == GET_ENV && !isSupported((int) second);
                UNSAFE.putLong(first, isRefused ? 0 : environment());
                return isRefused ? JNI_EVERSION : 0;
            default: // DestroyJavaVM, which only the creator of a JVM may call
                return JNI_ERR;
        }
    }
}
