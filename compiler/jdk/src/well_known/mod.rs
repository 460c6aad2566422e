//! Every class of the JDK that the compiler itself must know, with the methods that it recognizes by name.
//!
//! The compiler names them only through [`class!`], [`member!`] and [`descriptor!`], which expand to string literals
//! and so also serve as patterns. A name that is not in the table does not compile. A test looks for each row in the
//! JDK, so that a rule cannot silently stop matching.

pub mod reflective;

/// `$d` is a dollar sign, which a macro cannot otherwise write into the macros that it defines.
macro_rules! table {
    ($d:tt $($class:ident = $name:literal $({ $($member:ident),* })?,)*) => {
        /// Each class by its internal name, with its members.
        pub const TABLE: &[(&str, &[&str])] = &[$(($name, &[$($(stringify!($member)),*)?])),*];

        /// The internal name of a class: `class!(String)` is `"java/lang/String"`.
        #[macro_export]
        macro_rules! class {
            $(($class) => { $name };)*
        }

        /// A class's name and a member's: `member!(System.load)`. The pattern `member!(System.{a, b})` matches either.
        #[macro_export]
        macro_rules! member {
            $($($(($class . $member) => { ($name, stringify!($member)) };)*)?)*
            ($d owner:ident . { $d ($d name:ident),+ }) => { $d ($crate::member!($d owner . $d name))|+ };
        }
    };
}

/// The descriptor of a method, as in `descriptor!(fn(String, [Object]) -> int)`, or of one or more types in a row.
#[macro_export]
macro_rules! descriptor {
    (fn($($parameter:tt),*)) => { concat!("(", $($crate::descriptor!($parameter),)* ")V") };
    (fn($($parameter:tt),*) -> $result:tt) => {
        concat!("(", $($crate::descriptor!($parameter),)* ")", $crate::descriptor!($result))
    };
    (boolean) => { "Z" };
    (byte) => { "B" };
    (char) => { "C" };
    (short) => { "S" };
    (int) => { "I" };
    (long) => { "J" };
    (float) => { "F" };
    (double) => { "D" };
    ([$element:tt]) => { concat!("[", $crate::descriptor!($element)) };
    ($class:ident) => { concat!("L", $crate::class!($class), ";") };
    ($first:tt, $($rest:tt),+) => { concat!($crate::descriptor!($first), $($crate::descriptor!($rest)),+) };
}

table! { $
    Externalizable = "java/io/Externalizable",
    FileDescriptor = "java/io/FileDescriptor",
    ObjectInput = "java/io/ObjectInput",
    Serializable = "java/io/Serializable",

    ArithmeticException = "java/lang/ArithmeticException",
    ArrayIndexOutOfBoundsException = "java/lang/ArrayIndexOutOfBoundsException",
    ClassCastException = "java/lang/ClassCastException",
    NullPointerException = "java/lang/NullPointerException",
    AbstractStringBuilder = "java/lang/AbstractStringBuilder",
    Appendable = "java/lang/Appendable",
    Boolean = "java/lang/Boolean",
    Byte = "java/lang/Byte",
    Character = "java/lang/Character",
    Class = "java/lang/Class",
    ClassLoader = "java/lang/ClassLoader",
    ClassValue = "java/lang/ClassValue",
    Cloneable = "java/lang/Cloneable",
    Comparable = "java/lang/Comparable",
    Double = "java/lang/Double" { doubleToRawLongBits, longBitsToDouble },
    Enum = "java/lang/Enum",
    EnumDesc = "java/lang/Enum$EnumDesc",
    Float = "java/lang/Float" { floatToRawIntBits, intBitsToFloat },
    Integer = "java/lang/Integer",
    Long = "java/lang/Long",
    Math = "java/lang/Math",
    Module = "java/lang/Module",
    NoClassDefFoundError = "java/lang/NoClassDefFoundError",
    Number = "java/lang/Number",
    Object = "java/lang/Object" { getClass },
    Runtime = "java/lang/Runtime" { load, loadLibrary },
    Short = "java/lang/Short",
    StrictMath = "java/lang/StrictMath",
    String = "java/lang/String",
    StringBuilder = "java/lang/StringBuilder",
    StringConcatHelper = "java/lang/StringConcatHelper",
    System = "java/lang/System" { load, loadLibrary },
    Thread = "java/lang/Thread" { onSpinWait },
    ThreadIdentifiers = "java/lang/Thread$ThreadIdentifiers",
    ThreadGroup = "java/lang/ThreadGroup",
    Throwable = "java/lang/Throwable",
    ConstantBootstraps = "java/lang/invoke/ConstantBootstraps",
    IndirectVarHandle = "java/lang/invoke/IndirectVarHandle",
    LambdaMetafactory = "java/lang/invoke/LambdaMetafactory" { metafactory, altMetafactory },
    LazyInitializingVarHandle = "java/lang/invoke/LazyInitializingVarHandle",
    MemorySegment = "java/lang/foreign/MemorySegment",
    MethodHandle = "java/lang/invoke/MethodHandle",
    Lookup = "java/lang/invoke/MethodHandles$Lookup",
    MemberName = "java/lang/invoke/MemberName",
    MethodType = "java/lang/invoke/MethodType",
    SegmentVarHandle = "java/lang/invoke/SegmentVarHandle",
    SerializedLambda = "java/lang/invoke/SerializedLambda",
    StringConcatFactory = "java/lang/invoke/StringConcatFactory" { makeConcat, makeConcatWithConstants },
    VarForm = "java/lang/invoke/VarForm",
    VarHandle = "java/lang/invoke/VarHandle",
    Reference = "java/lang/ref/Reference" { reachabilityFence },
    SoftReference = "java/lang/ref/SoftReference",
    Constructor = "java/lang/reflect/Constructor",
    Field = "java/lang/reflect/Field",
    InvocationHandler = "java/lang/reflect/InvocationHandler",
    Method = "java/lang/reflect/Method",
    Proxy = "java/lang/reflect/Proxy",
    Type = "java/lang/reflect/Type",
    ExactConversionsSupport = "java/lang/runtime/ExactConversionsSupport",
    ObjectMethods = "java/lang/runtime/ObjectMethods" { bootstrap },
    SwitchBootstraps = "java/lang/runtime/SwitchBootstraps" { typeSwitch, enumSwitch },

    URL = "java/net/URL",

    Collection = "java/util/Collection",
    Currency = "java/util/Currency",
    Iterator = "java/util/Iterator",
    Map = "java/util/Map",
    MapEntry = "java/util/Map$Entry",
    Properties = "java/util/Properties",
    Supplier = "java/util/function/Supplier",
    RandomGenerator = "java/util/random/RandomGenerator",

    InternalEvent = "jdk/internal/event/Event",
    ClassLoaders = "jdk/internal/loader/ClassLoaders",
    Unsafe = "jdk/internal/misc/Unsafe",
    Reflection = "jdk/internal/reflect/Reflection" { getCallerClass },

    StaticProperty = "jdk/internal/util/StaticProperty",
    NotificationEmitter = "javax/management/NotificationEmitter",

    JfrEvent = "jdk/jfr/Event",
    SettingControl = "jdk/jfr/SettingControl",

    ValueConversions = "sun/invoke/util/ValueConversions",
    CLDRLocaleDataMetaInfo = "sun/util/resources/cldr/provider/CLDRLocaleDataMetaInfo",
    NonBaseLocaleDataMetaInfo = "sun/util/resources/provider/NonBaseLocaleDataMetaInfo",
}
