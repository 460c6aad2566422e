package rimage.rt.posix.process;

/** The system's users and groups. */
public interface Accounts {
    /** Returns null if there is no such account. */
    String name(boolean isGroup, int id);

    /** Returns a user's home folder, or null if there is no such user. */
    String home(int user);

    /** Returns -1 if there is no such account. */
    int id(boolean isGroup, String name);
}
