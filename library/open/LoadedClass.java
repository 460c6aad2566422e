package rimage.rt.open;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import rimage.rt.annotate.DontInline;
import rimage.rt.annotate.ForceInline;
import rimage.rt.reflect.RunTimeMirror;

/** A class as the interpreter sees it, whether it was compiled or defined at run time. */
public final class LoadedClass {
    /** What follows a hidden class's name where its own code names it, so that no descriptor can. */
    private static final String HIDDEN_SUFFIX = "+";

    public Class<?> type;
    /** Null for an array type, a generated class and one of the runtime's. */
    public final Header header;
    final LoadedField[] fields;
    /** Those of the class file, and then those that the image has added. */
    LoadedMethod[] methods;
    /** Whether the code is the JDK's, which is neither verified nor checked for access. */
    boolean isTrusted;
    /** Null if the archive has the class file. */
    private final byte[] file;

    /** These two are set when the class is linked. A link is what its site has resolved to, once that is final. */
    Site[] sites;
    Object[] links;
    private volatile boolean isLinked;

    Class<?> nestHost;
    /** What reflection has read of the class. */
    public volatile Object declaration;

    LoadedClass() {
        header = null;
        fields = new LoadedField[0];
        methods = new LoadedMethod[0];
        file = null;
    }

    LoadedClass(byte[] bytes, String name, boolean keepsFile) {
        file = keepsFile ? bytes : null;
        try (Reply reply = Reply.to(Reply.DESCRIBE, bytes, name, "", 0)) {
            header = new Header(reply);
            fields = new LoadedField[reply.word()];
            for (int i = 0; i < fields.length; i++) {
                fields[i] = new LoadedField(this, reply);
            }
            methods = new LoadedMethod[reply.word()];
            for (int i = 0; i < methods.length; i++) {
                methods[i] = new LoadedMethod(this, i, reply.word(), reply.text(), reply.text(), reply.flag());
            }
        }
    }

    @ForceInline
    public static LoadedClass of(Class<?> type) {
        LoadedClass known = RunTimeMirror.view(type).loaded;
        return known != null ? known : describe(type);
    }

    @DontInline
    private static LoadedClass describe(Class<?> type) {
        LoadedClass fresh = Image.describe(type);
        synchronized (LoadedClass.class) {
            RunTimeMirror mirror = RunTimeMirror.view(type);
            return mirror.loaded != null ? mirror.loaded : (mirror.loaded = fresh);
        }
    }

    public Reply ask(int request, String text, int number) {
        return Reply.to(request, file != null ? file : Archive.find(header.name).bytes(), header.name, text, number);
    }

    /** Whether the type is a class or an interface that has a class file. */
    public static boolean hasFile(Class<?> type) {
        return RunTimeMirror.view(type).supertypes != null || Image.hasFile(type);
    }

    public LoadedField[] fields() {
        return fields;
    }

    public LoadedMethod[] methods() {
        return methods;
    }

    public LoadedMethod method(String name, String descriptor) {
        for (LoadedMethod method : methods) {
            if (method.name.equals(name) && method.descriptor.equals(descriptor)) {
                return method;
            }
        }
        return null;
    }

    /** With a null descriptor, any field of that name. */
    public LoadedField field(String name, String descriptor) {
        for (LoadedField field : fields) {
            if (field.name.equals(name) && (descriptor == null || field.descriptor.equals(descriptor))) {
                return field;
            }
        }
        return null;
    }

    /** Loads a class or an array type that this class names, without checking access. */
    public Class<?> load(String name) {
        if (name.charAt(0) == '[') {
            return typeOf(name);
        }
        return name.equals(type.isHidden() ? header.name + HIDDEN_SUFFIX : header == null ? null : header.name)
                ? type : Namespace.require(type.getClassLoader(), name);
    }

    /** Loads the type of a field's descriptor, or {@code void}. */
    public Class<?> typeOf(String descriptor) {
        return switch (descriptor.charAt(0)) {
            case 'L' -> load(descriptor.substring(1, descriptor.length() - 1));
            case '[' -> Definition.arrayOf(typeOf(descriptor.substring(1)));
            default -> Descriptors.primitive(descriptor.charAt(0));
        };
    }

    /** Loads the types of a method's parameters, and then of its result. */
    public Class<?>[] typesOf(String descriptor) {
        ArrayList<String> parts = Descriptors.parts(descriptor);
        Class<?>[] types = new Class<?>[parts.size()];
        for (int i = 0; i < types.length; i++) {
            types[i] = typeOf(parts.get(i));
        }
        return types;
    }

    /** A class whose claimed host is missing, or does not list it, is its own host. */
    public Class<?> nestHost() {
        if (nestHost == null) {
            Class<?> host = null;
            try {
                host = header.nestHost == null ? null : load(header.nestHost);
            } catch (LinkageError missing) {
                // The class is its own host.
            }
            Header claimed = host == null || !Access.inSamePackage(host, type) ? null : of(host).header;
            nestHost = claimed != null && Descriptors.lists(claimed.nestMembers, header.name) ? host : type;
        }
        return nestHost;
    }

    /** Verifies and translates all the class's code, unless that has been done. */
    void link() {
        if (isLinked || header == null) {
            return;
        }
        StringBuilder superclasses = new StringBuilder();
        for (Class<?> next = type.isInterface() ? Object.class : type.getSuperclass(); next != null;
                next = next.getSuperclass()) {
            superclasses.append(next.getName().replace('.', '/')).append(';');
        }
        int request = isTrusted ? Reply.TRANSLATE : Reply.VERIFY_AND_TRANSLATE;
        try (Reply reply = ask(request, superclasses.toString(), type.isHidden() ? 1 : 0)) {
            Body[] bodies = new Body[reply.word()];
            for (int i = 0; i < bodies.length; i++) {
                bodies[i] = reply.flag() ? new Body(methods[i], reply) : null;
            }
            Site[] allSites = new Site[reply.word()];
            for (int i = 0; i < allSites.length; i++) {
                allSites[i] = new Site(reply);
            }
            for (int count = reply.word(); count > 0; count--) {
                meetDuty(reply);
            }
            publish(bodies, allSites);
        }
    }

    private synchronized void publish(Body[] bodies, Site[] allSites) {
        if (!isLinked) {
            sites = allSites;
            links = new Object[sites.length];
            for (int i = 0; i < bodies.length; i++) {
                if (bodies[i] != null) {
                    bodies[i].links = links;
                    methods[i].body = bodies[i];
                }
            }
            isLinked = true;
        }
    }

    /** Checks one of the facts about other classes that the verifier has relied on. */
    private void meetDuty(Reply reply) {
        String from = reply.text();
        String to = reply.text();
        String breach = reply.text();
        boolean isOfMember = reply.flag();
        if (isOfMember) {
            Class<?> named = load(reply.text());
            String name = reply.text();
            String descriptor = reply.text();
            LoadedMember member = descriptor.charAt(0) == '('
                    ? Resolution.findMethod(named, name, descriptor) : Resolution.findField(named, name, descriptor);
            if (member == null || !member.has(Modifier.PROTECTED) || Access.inSamePackage(type, member.owner.type)) {
                return;
            }
        }
        Class<?> wanted = load(to);
        if (!wanted.isInterface() && (from.charAt(0) == '[' || !wanted.isAssignableFrom(load(from)))) {
            throw new VerifyError(breach);
        }
    }
}
