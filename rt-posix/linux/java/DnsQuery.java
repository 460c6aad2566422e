package rimage.rt.linux;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import rimage.rt.posix.net.Resolver;

/** One question of RFC 1035, and what a reply says to it. Nothing in a reply is trusted to be well formed. */
final class DnsQuery {
    /** No server has answered, or each has failed. */
    static final int OPEN = 0;
    /** The name exists, though perhaps without records of this type. */
    static final int ANSWERED = 1;
    static final int NO_SUCH_NAME = 2;

    private static final int A = 1;
    private static final int CNAME = 5;
    private static final int PTR = 12;
    private static final int AAAA = 28;
    private static final int INTERNET = 1;

    /** The header holds an id, flags, and the numbers of questions, answers and two more kinds of record. */
    private static final int FLAGS = 2;
    private static final int QUESTIONS = 4;
    private static final int ANSWERS = 6;
    private static final int ADDITIONAL = 10;
    private static final int HEADER_SIZE = 12;
    private static final int IS_REPLY = 0x8000;
    private static final int IS_AUTHORITATIVE = 0x400;
    private static final int IS_TRUNCATED = 0x200;
    private static final int WANTS_RECURSION = 0x100;
    private static final int OFFERS_RECURSION = 0x80;
    private static final int STATUS = 0xf;
    private static final int NAME_ERROR = 3;

    /** After its name a record has a type, a class, a time to live, and the length of its data. */
    private static final int DATA_LENGTH = 8;
    private static final int DATA = 10;

    private static final int MAX_LABEL = 63;
    private static final int MAX_NAME = 253;
    /** The first byte of two that continue a name elsewhere. */
    private static final int POINTER = 0xc0;

    int state;
    final List<byte[]> addresses = new ArrayList<>();
    final List<String> names = new ArrayList<>();

    private final String name;
    private final int type;
    private int id;

    private DnsQuery(String name, int type) {
        this.name = name;
        this.type = type;
        state = isHostName(name) ? OPEN : NO_SUCH_NAME;
    }

    static DnsQuery[] ofName(String name, boolean wantsIPv4, boolean wantsIPv6) {
        DnsQuery first = new DnsQuery(name, wantsIPv4 ? A : AAAA);
        return wantsIPv4 && wantsIPv6 ? new DnsQuery[] {first, new DnsQuery(name, AAAA)} : new DnsQuery[] {first};
    }

    static DnsQuery ofAddress(byte[] address) {
        boolean isIPv4 = address.length == Integer.BYTES;
        StringBuilder name = new StringBuilder();
        for (int i = address.length - 1; i >= 0; i--) {
            if (isIPv4) {
                name.append(address[i] & 0xff).append('.');
            } else {
                name.append(Character.forDigit(address[i] & 0xf, 16)).append('.');
                name.append(Character.forDigit(address[i] >> 4 & 0xf, 16)).append('.');
            }
        }
        return new DnsQuery(name.append(isIPv4 ? "in-addr.arpa" : "ip6.arpa").toString(), PTR);
    }

    /** Labels of letters, digits, hyphens and underscores, as glibc requires of questions and of answers. */
    private static boolean isHostName(String name) {
        int label = 0;
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            boolean isAllowed = (c | 0x20) >= 'a' && (c | 0x20) <= 'z' || c >= '0' && c <= '9' || c == '-' || c == '_';
            if (c == '.' ? label == 0 : !isAllowed || label == MAX_LABEL) {
                return false;
            }
            label = c == '.' ? 0 : label + 1;
        }
        return label > 0 && name.length() <= MAX_NAME && !name.startsWith("-");
    }

    /** Each message has a new id, which only its reply can know. */
    byte[] message() {
        id = (char) Resolver.randomBits();
        int end = HEADER_SIZE + name.length() + 2;
        byte[] message = new byte[end + 2 * Short.BYTES];
        putNumber(message, 0, id);
        putNumber(message, FLAGS, WANTS_RECURSION);
        putNumber(message, QUESTIONS, 1);
        for (int i = 0, length = HEADER_SIZE; i < name.length(); i++) {
            if (name.charAt(i) == '.') {
                length = HEADER_SIZE + 1 + i;
            } else {
                message[HEADER_SIZE + 1 + i] = (byte) name.charAt(i);
                message[length]++;
            }
        }
        putNumber(message, end, type);
        putNumber(message, end + Short.BYTES, INTERNET);
        return message;
    }

    /** Whether it has the id of the last message, and repeats the question. */
    boolean isRepliedBy(byte[] reply) {
        try {
            StringBuilder asked = new StringBuilder();
            int end = readName(reply, HEADER_SIZE, asked);
            return number(reply, 0) == id && (number(reply, FLAGS) & IS_REPLY) != 0 && number(reply, QUESTIONS) == 1
                    && name.equalsIgnoreCase(asked.toString()) && number(reply, end) == type;
        } catch (IndexOutOfBoundsException malformed) {
            return false;
        }
    }

    static boolean isTruncated(byte[] reply) {
        return (number(reply, FLAGS) & IS_TRUNCATED) != 0;
    }

    /** A server's failure, a referral or a malformed reply leaves the query open. */
    void accept(byte[] reply) {
        int status = number(reply, FLAGS) & STATUS;
        if (status != 0 || isReferral(reply)) {
            state = status == NAME_ERROR ? NO_SUCH_NAME : OPEN;
            return;
        }
        try {
            readAnswers(reply);
            state = ANSWERED;
        } catch (IndexOutOfBoundsException malformed) {
            addresses.clear();
            names.clear();
        }
    }

    /** An empty reply says nothing of the name if its server neither owns the zone nor asks others. */
    private static boolean isReferral(byte[] reply) {
        return (number(reply, FLAGS) & (IS_AUTHORITATIVE | OFFERS_RECURSION)) == 0
                && number(reply, ANSWERS) == 0 && number(reply, ADDITIONAL) == 0;
    }

    /** Takes the records of the name, or of the one that a chain of aliases leads to. */
    private void readAnswers(byte[] reply) {
        String wanted = name;
        int at = readName(reply, HEADER_SIZE, new StringBuilder()) + 2 * Short.BYTES;
        for (int left = number(reply, ANSWERS); left > 0; left--) {
            StringBuilder owner = new StringBuilder();
            int fields = readName(reply, at, owner);
            int kind = number(reply, fields);
            int length = number(reply, fields + DATA_LENGTH);
            int data = Objects.checkFromIndexSize(fields + DATA, length, reply.length);
            at = data + length;
            if (!wanted.equalsIgnoreCase(owner.toString()) || number(reply, fields + Short.BYTES) != INTERNET) {
                continue;
            }
            if (kind == CNAME || kind == PTR) {
                StringBuilder target = new StringBuilder();
                readName(reply, data, target);
                if (kind == CNAME) {
                    wanted = target.toString();
                } else if (type == PTR && isHostName(target.toString())) {
                    names.add(target.toString());
                }
            } else if (kind == type && length == (type == A ? 4 : 16)) {
                addresses.add(Arrays.copyOfRange(reply, data, at));
            }
        }
    }

    /** Returns the position after the name. A pointer must lead backwards, so that none can loop. */
    private static int readName(byte[] message, int start, StringBuilder name) {
        int end = -1;
        for (int at = start, length; ; at += 1 + length) {
            while ((length = message[at] & 0xff) >= POINTER) {
                end = end < 0 ? at + Short.BYTES : end;
                at = start = Objects.checkIndex(number(message, at) - (POINTER << Byte.SIZE), start);
            }
            if (length == 0) {
                return end < 0 ? at + 1 : end;
            }
            Objects.checkIndex(length, MAX_LABEL + 1);
            Objects.checkIndex(name.length(), MAX_NAME);
            name.append(name.isEmpty() ? "" : ".");
            for (int i = 1; i <= length; i++) {
                name.append((char) (message[at + i] & 0xff));
            }
        }
    }

    static int number(byte[] message, int at) {
        return (message[at] & 0xff) << Byte.SIZE | message[at + 1] & 0xff;
    }

    static void putNumber(byte[] message, int at, int value) {
        message[at] = (byte) (value >> Byte.SIZE);
        message[at + 1] = (byte) value;
    }
}
