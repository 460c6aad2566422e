package rimage.rt.reflect;

import java.util.ArrayList;
import java.util.Arrays;
import rimage.rt.annotate.ForceInline;
import rimage.rt.open.LoadedClass;
import rimage.rt.open.LoadedMember;
import rimage.rt.open.OpenWorld;
import rimage.rt.open.Reply;

/** What reflection shows of a class in an open image. It is read from the class file, so it needs no metadata. */
final class Declaration {
    /** Holds the attributes of the class itself. */
    final Member self;
    final Member[] recordComponents;
    final String[] enclosingMethod;
    final Constants constants;

    private final LoadedClass loaded;
    /** By their kind. */
    private final Member[][] members = new Member[3][];
    private final String[] memberClasses;

    private Declaration(LoadedClass loaded, Reply reply) {
        this.loaded = loaded;
        reply.word();
        self = new DeclaredMember(loaded, null, Member.FIELD, null, null).withAttributes(reply);
        members[Member.FIELD] = readMembers(reply, loaded.fields(), Member.FIELD);
        Member[] methods = readMembers(reply, loaded.methods(), Member.METHOD);
        members[Member.METHOD] = ofKind(methods, Member.METHOD);
        members[Member.CONSTRUCTOR] = ofKind(methods, Member.CONSTRUCTOR);
        recordComponents = readMembers(reply, null, Member.FIELD);
        memberClasses = reply.texts();
        enclosingMethod = reply.flag() ? new String[] {reply.text(), reply.text()} : null;
        constants = new Constants(reply);
    }

    /** Whether the class's members come from its class file. */
    @ForceInline
    static boolean listsMembersOf(Class<?> type) {
        return OpenWorld.isOn() && LoadedClass.hasFile(type);
    }

    /** Whether the class's own attributes come from its class file, since its mirror lacks them. */
    @ForceInline
    static boolean describes(Class<?> type) {
        return OpenWorld.isOn() && RunTimeMirror.view(type).isDefined();
    }

    static Declaration of(Class<?> type) {
        LoadedClass loaded = LoadedClass.of(type);
        if (loaded.declaration == null) {
            try (Reply reply = loaded.ask(Reply.DECLARE, "", 0)) {
                loaded.declaration = new Declaration(loaded, reply);
            }
        }
        return (Declaration) loaded.declaration;
    }

    /** The methods of a class without a class file that other code can call. */
    static Member[] visibleMembers(Class<?> type, int kind) {
        LoadedClass loaded = LoadedClass.of(type);
        Member[] all = new Member[loaded.methods().length];
        for (int i = 0; i < all.length; i++) {
            LoadedMember method = loaded.methods()[i];
            all[i] = new DeclaredMember(loaded, method, Member.METHOD, method.name, method.descriptor);
        }
        return ofKind(all, kind);
    }

    private Member[] readMembers(Reply reply, LoadedMember[] linked, int kind) {
        Member[] all = new Member[reply.word()];
        for (int i = 0; i < all.length; i++) {
            reply.word();
            all[i] = new DeclaredMember(loaded, linked == null ? null : linked[i], kind, reply.text(), reply.text())
                    .withAttributes(reply);
        }
        return all;
    }

    private static Member[] ofKind(Member[] methods, int kind) {
        Member[] found = new Member[methods.length];
        int count = 0;
        for (Member method : methods) {
            if (method.kind == kind && !method.name.equals("<clinit>")) {
                found[count++] = method;
            }
        }
        return Arrays.copyOf(found, count);
    }

    Member[] members(int kind) {
        return members[kind];
    }

    Class<?>[] memberClasses() {
        Class<?>[] classes = new Class<?>[memberClasses.length];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = loaded.load(memberClasses[i]);
        }
        return classes;
    }

    Class<?>[] nestMembers() {
        ArrayList<Class<?>> found = thoseThatLoad(loaded.header.nestMembers);
        found.removeIf(member -> member.getNestHost() != loaded.type);
        return found.toArray(new Class<?>[0]);
    }

    Class<?>[] permitted() {
        return thoseThatLoad(loaded.header.permitted).toArray(new Class<?>[0]);
    }

    private ArrayList<Class<?>> thoseThatLoad(String[] names) {
        ArrayList<Class<?>> found = new ArrayList<>();
        for (String name : names) {
            try {
                found.add(loaded.load(name));
            } catch (LinkageError unusable) {
                // HotSpot leaves the class out.
            }
        }
        return found;
    }
}
