package rimage.rt;

/**
 * Flags for the large parts of the JDK that much code can reach but few programs use. An image holds a part only if its
 * field is true. The builder sets a field when it finds that the program needs the part, or when a build option asks
 * for it.
 */
public final class Parts {
    /** The {@code %t} conversions of {@code Formatter}. */
    public static boolean dateConversions;
    /** The locales' texts for dates that {@code Formatter} does not need, such as patterns and long names of zones. */
    public static boolean dateTexts;
    /** The {@code \N} of a regular expression. */
    public static boolean characterNames;
    /** Normalization for a regular expression with {@code CANON_EQ}. */
    public static boolean canonicalPatterns;
    /** The names of locales in all languages. */
    public static boolean localeNames;
    /** The names of time zones in all languages. */
    public static boolean zoneNames;
    /** The search for a logging framework, on behalf of the JDK's own classes. */
    public static boolean logging = Builder.hasService("java.lang.System$LoggerFinder");
    /** Connections to {@code http}, {@code https} and {@code jar} URLs, and with them TLS. */
    private static boolean urlProtocols;
    /**
     * The protocols are included only if the program both makes and opens URLs. Making URLs alone does not need them,
     * as in a library that converts text. Nor does opening alone, since every resource is opened through a URL.
     */
    private static boolean makesUrls, opensUrls;
    /** The list of security providers, which message digests otherwise do without. */
    public static boolean securityProviders;
    public static boolean sasl;
    /** The GSS mechanisms as services of a provider, for SASL and for HTTP's {@code Negotiate}. */
    public static boolean kerberos;
    /** RMI, which every use of JNDI can reach. */
    public static boolean remoteCalls;
    public static boolean xmlSignatures;
    /** A line on standard error for each thing that inference has missed. */
    public static boolean missReports;
    /** Copies of the class path's folders, for a program that scans them. */
    public static boolean folderCopies;
    /** Copies of its files too, for a program that accepts only the protocols of a JVM's class path. */
    public static boolean fileCopies;
    /** The class files of an installed JDK, as resources. */
    public static boolean jdkClassFiles;
    /** The search for an installed JDK, whose folder is then the default of {@code java.home}. */
    public static boolean jdkHome;
    /** {@code javac}, for {@code ToolProvider}. */
    public static boolean systemCompiler;

    private Parts() {}

    public static boolean hasUrlProtocols() {
        return urlProtocols || makesUrls && opensUrls;
    }
}
